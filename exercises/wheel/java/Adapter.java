import grader_driver.Answerer;
import grader_driver.Call;
import grader_driver.Hooks;
import grader_driver.Members;
import grader_driver.Student;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Maps the grader's calls to the student's code. It judges nothing. */
public final class Adapter implements Answerer {
    private Class<?> cardType;
    private Field id;
    private Field colour;
    private Field prize;

    @Override
    public void answer(Call call, Student student) throws Throwable {
        if (call.name().equals("new_wheel")) {
            newWheel(call, student);
        } else {
            ScriptedWheel.play(call, student);
        }
    }

    /** `scramble` may empty the wheel's own list, so it runs once, from the constructor. */
    private void newWheel(Call call, Student student) throws Throwable {
        student.forgetStatics();
        Scrambling scrambling = new Scrambling();
        Hooks.intercept("GameWheel.scramble", scrambling);
        Object wheel = Members.make(student.type("GameWheel"));
        List<Object[]> rows = new ArrayList<>(40);
        for (Object card : cardsOf(wheel)) {
            rows.add(card == null ? new Object[] {-1, "", 0} : row(card));
        }
        call.reply("cards", rows);
        boolean isCalled = scrambling.isCalled;
        if (!isCalled && !student.works("GameWheel.scramble")) {
            // This halts, and says why, which tells more than that it is unused.
            Members.invoke(wheel, "scramble");
        }
        call.reply("is_scramble_unused", !isCalled || isInOrder(rows) && wouldMoveCards(wheel));
    }

    private static boolean isInOrder(List<Object[]> rows) {
        for (int index = 0; index < rows.size(); index++) {
            if (!rows.get(index)[0].equals(index + 1)) {
                return false;
            }
        }
        return !rows.isEmpty();
    }

    /** Whether the constructor threw a scrambled list away. */
    private static boolean wouldMoveCards(Object wheel) throws ReflectiveOperationException {
        List<?> before = new ArrayList<>(cardsOf(wheel));
        try {
            Method scramble = Members.find(wheel.getClass(), "scramble");
            return scramble != null && scramble.invoke(wheel) instanceof List<?> after && !after.equals(before);
        } catch (InvocationTargetException onlyWorksOnce) {
            return false;
        }
    }

    private static List<?> cardsOf(Object wheel) throws ReflectiveOperationException {
        Method getter = Members.find(wheel.getClass(), "getPrizeCards");
        Field list = getter == null ? ScriptedWheel.listOfCards(wheel.getClass()) : null;
        Object cards = getter != null ? getter.invoke(wheel) : list != null ? list.get(wheel) : Members.invoke(wheel, "getPrizeCards");
        return cards instanceof List<?> items ? items : cards instanceof Object[] items ? Arrays.asList(items) : List.of();
    }

    /** A card has no getter for its colour, so its fields are read. */
    private Object[] row(Object card) throws ReflectiveOperationException {
        if (card.getClass() != cardType) {
            cardType = card.getClass();
            id = field("id", int.class);
            colour = field("colo", Object.class);
            prize = field("prize", int.class);
        }
        return new Object[] {
            id == null ? Members.invoke(card, "getID") : id.getInt(card),
            colour == null ? colourIn(card.toString()) : String.valueOf(colour.get(card)),
            prize == null ? Members.invoke(card, "getPrizeAmount") : prize.getInt(card),
        };
    }

    private Field field(String partOfName, Class<?> kind) {
        for (Field field : Members.fields(cardType, kind)) {
            boolean isNamed = field.getName().toLowerCase(Locale.ROOT).contains(partOfName);
            if (isNamed && !Modifier.isStatic(field.getModifiers())) {
                return field;
            }
        }
        return null;
    }

    private static String colourIn(String line) {
        return line.replaceAll(".*: *(\\w+),[^,]*$", "$1");
    }

    private static final class Scrambling implements Hooks.StandIn {
        private boolean isCalled;

        @Override
        public Object run(String method, Object wheel, Object... arguments) {
            isCalled = true;
            return Hooks.PROCEED;
        }
    }
}
