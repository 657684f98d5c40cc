import grader_driver.Answerer;
import grader_driver.Call;
import grader_driver.Stop;
import grader_driver.Student;
import java.lang.reflect.InvocationTargetException;

/** Maps the grader's calls to the student's code. It judges nothing. */
public final class Adapter implements Answerer {
    /** Pegs in 1 and 2: one jump, to 4, after which there is none. */
    private static final int ONE_LAST_JUMP = 0b110;

    @Override
    public void answer(Call call, Student student) throws Throwable {
        int x = (int) call.number("x");
        int y = (int) call.number("y");
        Game game = new Game(student, (int) call.number("open"));
        if (call.name().equals("forward")) {
            game.setBoard((int) call.number("board"));
            call.reply("heard", game.heardOf(x, y));
        } else if (call.name().equals("click")) {
            if (!playsTo(call, game)) {
                game = new Game(student, (int) call.number("open"));
                enter(call, game);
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

    /**
     * A second click is reached by playing the whole game so far, where that works, because its
     * state may carry something over from an earlier turn.
     */
    private static boolean playsTo(Call call, Game game) throws ReflectiveOperationException {
        int[] earlier = call.numbers("earlier");
        if (!call.text("state").equals("second-click") || earlier.length == 0) {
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

    /** Each state is entered by one first click, so that it needs no other state. */
    private static void enter(Call call, Game game) throws ReflectiveOperationException {
        String state = call.text("state");
        int board = (int) call.number("board");
        if (!state.equals("first-click")) {
            boolean isOver = state.equals("game-over");
            game.setBoard(isOver ? ONE_LAST_JUMP : board);
            try {
                game.clickOn(isOver ? 1 : (int) call.number("selected"));
            } catch (InvocationTargetException anotherChecksBusiness) {
                throw Stop.unreached("It needs first-click to work, in order to reach this state.");
            }
        }
        if (!game.stateName().equals(state)) {
            String needed = state.equals("first-click") ? "first-click.start" : "first-click";
            throw Stop.unreached("It needs " + needed + " to work, in order to reach this state.");
        }
        game.setBoard(board);
    }
}
