import grader_driver.Answerer;
import grader_driver.Call;
import grader_driver.Hooks;
import grader_driver.Members;
import grader_driver.Student;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Maps the grader's calls to the student's code. It judges nothing. */
public final class Adapter implements Answerer {
    private Class<?> cardType;
    private Method getId;
    private Method getPrize;
    private Field colour;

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
        List<Object> rows = new ArrayList<>();
        for (Object card : cardsOf(wheel)) {
            rows.add(card == null ? List.of(-1, "", 0) : row(card));
        }
        call.reply("cards", rows);
        if (!scrambling.isCalled) {
            // This halts if `scramble` has not been written, which says more than that it is unused.
            Members.invoke(wheel, "scramble");
            call.reply("is_scramble_unused", true);
        }
    }

    private static List<?> cardsOf(Object wheel) throws ReflectiveOperationException {
        Field list = ScriptedWheel.listOfCards(wheel.getClass());
        boolean hasGetter = Members.find(wheel.getClass(), "getPrizeCards") != null;
        Object cards = list == null || hasGetter ? Members.invoke(wheel, "getPrizeCards") : list.get(wheel);
        return cards instanceof List<?> items ? items : cards instanceof Object[] items ? Arrays.asList(items) : List.of();
    }

    private List<Object> row(Object card) throws ReflectiveOperationException {
        if (card.getClass() != cardType) {
            learn(card.getClass());
        }
        String name = colour == null ? card.toString().replaceAll(".*: *(\\w+),[^,]*$", "$1") : "" + colour.get(card);
        return List.of(getId.invoke(card), name.toLowerCase(Locale.ROOT), getPrize.invoke(card));
    }

    /** A card has no getter for its colour. */
    private void learn(Class<?> type) {
        boolean isRenamed = Members.find(type, "getID") == null && Members.find(type, "getId") != null;
        getId = Members.method(type, isRenamed ? "getId" : "getID");
        getPrize = Members.method(type, "getPrizeAmount");
        colour = null;
        for (Field field : Members.fields(type, Object.class)) {
            if (!Modifier.isStatic(field.getModifiers()) && field.getName().toLowerCase(Locale.ROOT).contains("colo")) {
                colour = field;
            }
        }
        cardType = type;
    }

    private static final class Scrambling implements Hooks.StandIn {
        private boolean isCalled;

        @Override
        public Object run(String method, Object wheel) {
            isCalled = true;
            return Hooks.PROCEED;
        }
    }
}
