import grader_driver.Answerer;
import grader_driver.Call;
import grader_driver.Stop;
import grader_driver.Student;
import java.lang.reflect.InvocationTargetException;

/** Maps the grader's calls to the student's code. It judges nothing. */
public final class Adapter implements Answerer {
    /** Pegs in 1 and 2: one jump, to 4, after which there is none. */
    private static final int ONE_LAST_JUMP = 0b110;
    /** Pegs in 2, 4 and 5: the one in 4 has two jumps, and after that to 1 there is none. */
    private static final int TWO_LAST_JUMPS = 0b110100;

    @Override
    public void answer(Call call, Student student) throws Throwable {
        int x = (int) call.number("x");
        int y = (int) call.number("y");
        Game game = new Game(student, (int) call.number("open"));
        if (call.name().equals("forward")) {
            forward(call, game, x, y);
            return;
        } else if (call.name().equals("click")) {
            if (!playsTo(call, game)) {
                game = entered(call, student);
            }
            Object before = game.state();
            game.click(x, y);
            // How a state remembers its peg is the student's choice, so that is judged by what it does next.
            boolean isKept = game.state() == before && call.text("state").equals("second-click");
            int clicked = game.pegAt(x, y);
            call.reply("selected", isKept || clicked < 0 ? call.number("selected") : clicked);
        }
        call.reply("board", game.board());
        call.reply("state", game.stateName());
    }

    /** A state that cannot be reached is another part's business, so the click is made in the first. */
    private static void forward(Call call, Game game, int x, int y) throws ReflectiveOperationException {
        if (!call.text("state").equals("first-click") && game.isWritten()) {
            clickInto(call, game);
        }
        game.setBoard((int) call.number("board"));
        Object before = game.state();
        call.reply("heard", game.heardOf(x, y));
        call.reply("board", game.board());
        call.reply("state", game.state() == before ? "other" : "first-click");
    }

    /**
     * A second click is reached by playing the whole game so far, where that works, because its
     * state may carry something over from an earlier turn.
     */
    private static boolean playsTo(Call call, Game game) throws ReflectiveOperationException {
        int[] earlier = call.numbers("earlier");
        if (!call.text("state").equals("second-click") || earlier.length == 0 || !game.isWritten()) {
            return false;
        }
        try {
            for (int hole : earlier) {
                game.clickOn(hole);
            }
        } catch (InvocationTargetException anotherChecksBusiness) {
            return false;
        }
        return game.board() == call.number("board") && game.stateName().equals("second-click");
    }

    private static Game entered(Call call, Student student) throws ReflectiveOperationException {
        Game game = new Game(student, (int) call.number("open"));
        String state = call.text("state");
        boolean isFirst = state.equals("first-click");
        if (!isFirst && game.isWritten()) {
            clickInto(call, game);
        }
        boolean hasSecondWay = state.equals("game-over") && student.works("PegSecondClickState.mouseClicked");
        if (!game.stateName().equals(state) && hasSecondWay && game.isWritten()) {
            game = new Game(student, (int) call.number("open"));
            game.setBoard(TWO_LAST_JUMPS);
            tryClicks(game, 4, 1);
        }
        if (!game.stateName().equals(state)) {
            String needed = isFirst ? "first-click.start" : "first-click";
            throw Stop.unreached("It needs " + needed + " to work, in order to reach this state.");
        }
        game.setBoard((int) call.number("board"));
        return game;
    }

    /** A later state is entered by one first click, so that it does not need the other. */
    private static void clickInto(Call call, Game game) throws ReflectiveOperationException {
        boolean isOver = call.text("state").equals("game-over");
        game.setBoard(isOver ? ONE_LAST_JUMP : (int) call.number("board"));
        tryClicks(game, isOver ? 1 : (int) call.number("selected"));
    }

    private static void tryClicks(Game game, int... holes) throws ReflectiveOperationException {
        try {
            for (int hole : holes) {
                game.clickOn(hole);
            }
        } catch (InvocationTargetException anotherChecksBusiness) {
            // The state stays as it is, which the caller sees.
        }
    }
}
