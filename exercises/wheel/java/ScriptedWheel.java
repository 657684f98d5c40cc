import grader_driver.Call;
import grader_driver.Hooks;
import grader_driver.MainRun;
import grader_driver.Members;
import grader_driver.Stop;
import grader_driver.Student;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Stands in for the constructor, `scramble` and `spinWheel` of every wheel that a game makes. The
 * rest of the student's `GameWheel` stays, since their game may use methods that they added to it.
 */
final class ScriptedWheel implements Hooks.StandIn {
    private static final int MOST_SPINS = 1000;

    /** Cards that no game can change, which then serve every game. */
    private static List<Object> unchangeable;

    /** The same card is always the same object. */
    private final List<Object> cards;

    private final int[] script;
    private final Random afterScript;
    private int spins;

    private ScriptedWheel(Call call, Student student) throws ReflectiveOperationException {
        script = call.numbers("spins");
        afterScript = new Random(call.number("seed"));
        student.forgetStatics();
        Class<?> card = student.type("PrizeCard");
        cards = unchangeable != null && unchangeable.get(0).getClass() == card ? unchangeable : makeCards(card);
        Hooks.intercept("GameWheel.scramble", this);
        Hooks.intercept("GameWheel.spinWheel", this);
    }

    /** The student's constructor runs only if the game cannot do without it. */
    static void play(Call call, Student student) throws Throwable {
        ScriptedWheel wheel = new ScriptedWheel(call, student);
        Hooks.intercept("GameWheel.GameWheel", wheel);
        MainRun game = null;
        try {
            game = new MainRun(student.ownerOf("play"));
        } catch (InvocationTargetException thrown) {
            if (!(thrown.getCause() instanceof NullPointerException)) {
                throw thrown;
            }
        }
        if (game == null || wheel.spins == 0 && student.ownerOf("play").getSimpleName().equals("GameWheel")) {
            wheel = new ScriptedWheel(call, student);
            Hooks.intercept("GameWheel.GameWheel", null);
            game = new MainRun(student.ownerOf("play"));
        }
        call.reply("output", game.output());
        call.reply("exit", game.exit());
        call.reply("spins", wheel.spins);
    }

    private static List<Object> makeCards(Class<?> type) throws ReflectiveOperationException {
        Constructor<?> card = Members.constructor(type, 1, "red", 10);
        List<Object> cards = new ArrayList<>();
        for (int id = 1; id <= 40; id++) {
            String colour = id % 2 == 1 ? "red" : id % 10 == 0 ? "black" : "blue";
            cards.add(card.newInstance(id, colour, id * (id % 2 == 1 ? 10 : id % 10 == 0 ? 200 : 100)));
        }
        // The supplied class has three private fields, and three methods that only read them.
        boolean isAsSupplied = type.getDeclaredFields().length == 3 && type.getDeclaredMethods().length == 3;
        for (Field field : type.getDeclaredFields()) {
            isAsSupplied &= Modifier.isPrivate(field.getModifiers());
        }
        unchangeable = isAsSupplied ? cards : null;
        return cards;
    }

    /** The field `prizeCards`, or else the first list. */
    static Field listOfCards(Class<?> wheel) {
        List<Field> lists = Members.fields(wheel, List.class);
        for (Field list : lists) {
            if (list.getName().equals("prizeCards")) {
                return list;
            }
        }
        return lists.isEmpty() ? null : lists.get(0);
    }

    @Override
    public Object run(String method, Object wheel, Object... arguments) throws ReflectiveOperationException {
        if (method.equals("GameWheel.spinWheel")) {
            return spin();
        }
        List<Object> copy = new ArrayList<>(cards);
        Field list = method.equals("GameWheel.GameWheel") ? listOfCards(wheel.getClass()) : null;
        if (list != null && list.getType().isInstance(copy)) {
            list.set(wheel, copy);
        }
        return copy;
    }

    private Object spin() {
        if (spins == MOST_SPINS) {
            throw Stop.because("the wheel was spun more than 1,000 times");
        }
        spins++;
        return cards.get(spins <= script.length ? script[spins - 1] - 1 : afterScript.nextInt(cards.size()));
    }
}
