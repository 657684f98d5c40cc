import grader_driver.Hooks;
import grader_driver.Members;
import grader_driver.Stop;
import grader_driver.Student;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** One of the student's `Pegs`, seen through its board and its current state. */
final class Game {
    private static final int[] X = {0, 266, 220, 313, 178, 266, 359, 127, 220, 313, 407, 90, 178, 266, 359, 444};
    private static final int[] Y = {0, 86, 162, 162, 235, 235, 235, 313, 313, 313, 313, 387, 387, 387, 387, 387};

    /** What is known about the `Pegs` class that was loaded last. */
    private static Class<?> known;

    private static Field current;
    private static Method hasPeg;
    private static Method setPeg;
    /** The original lab's starter has this in place of those two. */
    private static Method getPeg;

    private final Class<?> stateType;
    private final Object pegs;
    private final boolean isWritten;
    /** With the original starter: the fourteen `Peg`s of the new game. */
    private final List<Object> pieces = new ArrayList<>();

    Game(Student student, int open) throws ReflectiveOperationException {
        Class<?> type = student.type("Pegs");
        isWritten = student.works("PegFirstClickState.mouseClicked");
        stateType = student.type("PegState");
        if (type != known) {
            getPeg = Members.find(type, "setPeg", 1, true) == null ? Members.find(type, "getPeg", 1) : null;
            if (getPeg == null && type.getSuperclass() == Object.class && Members.find(type, "hasPeg", 1) == null) {
                throw Stop.missing("`Pegs` neither extends the starter's `Board` nor has the original lab's `getPeg`.");
            }
            hasPeg = getPeg == null ? Members.method(type, "hasPeg", 1) : null;
            setPeg = getPeg == null ? Members.method(type, "setPeg", 1, true) : null;
            current = currentState(Members.make(type, 13));
            known = type;
        }
        pegs = Members.make(type, open == 0 ? 13 : open);
        for (int hole = 1; getPeg != null && hole <= 15; hole++) {
            Object peg = getPeg.invoke(pegs, hole);
            if (peg != null) {
                pieces.add(peg);
            }
        }
    }

    /** Whether a first click can be tried without ending the program. */
    boolean isWritten() {
        return isWritten;
    }

    int board() throws ReflectiveOperationException {
        int board = 0;
        for (int hole = 1; hole <= 15; hole++) {
            boolean isFull = getPeg == null ? (Boolean) hasPeg.invoke(pegs, hole) : getPeg.invoke(pegs, hole) != null;
            board |= isFull ? 1 << hole : 0;
        }
        return board;
    }

    void setBoard(int board) throws ReflectiveOperationException {
        for (int hole = 1; getPeg == null && hole <= 15; hole++) {
            setPeg.invoke(pegs, hole, (board >> hole & 1) == 1);
        }
        if (getPeg != null && board != board()) {
            int left = board;
            for (Object peg : pieces) {
                Members.invoke(peg, "setLocation", left == 0 ? -1 : Integer.numberOfTrailingZeros(left));
                left &= left - 1;
            }
        }
    }

    int pegAt(int x, int y) throws ReflectiveOperationException {
        for (int hole = 1; hole <= 15; hole++) {
            if (Math.abs(x - X[hole]) <= 10 && Math.abs(y - Y[hole]) <= 10 && (board() >> hole & 1) == 1) {
                return hole;
            }
        }
        return -1;
    }

    Object state() throws IllegalAccessException {
        return current.get(pegs);
    }

    String stateName() throws IllegalAccessException {
        for (Class<?> type = state() == null ? null : state().getClass(); type != null; type = type.getSuperclass()) {
            String name = type.getName();
            if (name.endsWith("PegFirstClickState") || name.endsWith("PegSecondClickState")) {
                return name.endsWith("PegFirstClickState") ? "first-click" : "second-click";
            } else if (name.endsWith("PegGameOverState")) {
                return "game-over";
            }
        }
        return "other";
    }

    /** The click goes straight to the state, so logic in `Pegs` earns nothing. */
    void click(int x, int y) throws ReflectiveOperationException {
        if (state() != null) {
            Members.invoke(state(), "mouseClicked", x, y);
        }
    }

    void clickOn(int hole) throws ReflectiveOperationException {
        click(X[hole], Y[hole]);
    }

    /** Clicks on `Pegs` itself, while its states only listen. The list gets what they hear. */
    List<Object> heardOf(int x, int y) throws ReflectiveOperationException {
        if (state() == null) {
            throw Stop.unreached("It needs first-click.start to pass first.");
        }
        Listener listener = new Listener(state());
        for (String state : List.of("PegFirstClickState", "PegSecondClickState", "PegGameOverState")) {
            Hooks.intercept(state.concat(".mouseClicked"), listener);
        }
        Members.invoke(pegs, "mouseClicked", x, y);
        return listener.heard;
    }

    /** `Pegs` may keep a field for each state too. The current one's value is in two fields. */
    private Field currentState(Object sample) throws ReflectiveOperationException {
        Field best = null;
        int bestRank = -1;
        List<Field> fields = Members.fields(sample.getClass(), stateType);
        for (Field field : fields) {
            String name = field.getName().toLowerCase(Locale.ROOT);
            boolean namesOneState = name.contains("first") || name.contains("second") || name.contains("over");
            int rank = (namesOneState ? 0 : 4) + (name.contains("cur") || name.equals("state") ? 2 : 0);
            rank += isShared(field, fields, sample) ? 1 : 0;
            if (field.getType() == stateType && !Modifier.isFinal(field.getModifiers()) && rank >= bestRank) {
                best = field;
                bestRank = rank;
            }
        }
        if (best == null) {
            throw Stop.missing("`Pegs` has no field of type `PegState` for its current state.");
        }
        return best;
    }

    private static boolean isShared(Field field, List<Field> fields, Object owner) throws IllegalAccessException {
        for (Field other : fields) {
            if (other != field && other.get(owner) == field.get(owner)) {
                return true;
            }
        }
        return false;
    }

    private static final class Listener implements Hooks.StandIn {
        private final Object current;
        private final List<Object> heard = new ArrayList<>();

        Listener(Object current) {
            this.current = current;
        }

        @Override
        public Object run(String method, Object state, Object... arguments) {
            if (state == current) {
                heard.addAll(List.of(arguments));
            }
            return null;
        }
    }
}
