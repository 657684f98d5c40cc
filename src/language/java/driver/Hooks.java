package grader_driver;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** What the grader's edits to a student's source call. */
public final class Hooks {
    /** What a {@link StandIn} returns to let the student's own body run. */
    public static final Object PROCEED = new Object();

    private static final Map<String, StandIn> STAND_INS = new HashMap<>();
    private static final long LONGEST_PAUSE = 10_000;
    private static long paused;
    private static Object result;
    static boolean mayExit;

    /** Runs at the start of a method that the manifest lists under {@code intercept}. */
    public interface StandIn {
        /** {@code self} is the object, or the class of a static method. */
        Object run(String method, Object self, Object... arguments) throws Exception;
    }

    private Hooks() {}

    /** It lasts until the end of the call. */
    public static void intercept(String method, StandIn standIn) {
        STAND_INS.put(method, standIn);
    }

    static void clear() {
        STAND_INS.clear();
        mayExit = false;
        paused = 0;
    }

    public static boolean standsIn(String method, Object self, Object[] arguments) {
        StandIn standIn = STAND_INS.get(method);
        try {
            result = standIn == null ? PROCEED : standIn.run(method, self, arguments);
        } catch (Exception thrown) {
            throw Hooks.<Error>unchecked(thrown);
        }
        return result != PROCEED;
    }

    @SuppressWarnings("unchecked")
    public static <T> T result() {
        return (T) result;
    }

    /** Stands for a body that does not compile. */
    public static Error trap(int diagnostic) {
        return Protocol.stop("trap", diagnostic);
    }

    /** Stands for a body that is still the starter's. */
    public static Error unwritten() {
        return Protocol.stop("unwritten", Driver.frames(new Throwable()));
    }

    /** Stands for a body of a class that was not handed in. */
    public static Error absent(String type) {
        return Protocol.stop("missing", "No class `" + type + "` was handed in.");
    }

    public static void exit(int code) {
        throw mayExit ? Stop.exit(code) : Protocol.stop("exit", code);
    }

    /** Stands for {@code Thread.sleep}. A pause for effect is skipped, but a long one is a hang. */
    public static void pause(long milliseconds) throws InterruptedException {
        paused += milliseconds;
        if (milliseconds >= LONGEST_PAUSE || paused > 30 * LONGEST_PAUSE) {
            throw Protocol.stop("limit", "pauses");
        }
    }

    public static void pause(TimeUnit unit, long length) throws InterruptedException {
        pause(unit.toMillis(length));
    }

    @SuppressWarnings("unchecked")
    private static <T extends Throwable> T unchecked(Throwable thrown) throws T {
        throw (T) thrown;
    }
}
