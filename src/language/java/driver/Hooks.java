package grader_driver;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** What the grader's edits to a student's source call. */
public final class Hooks {
    /** What a {@link StandIn} returns to let the student's own body run. */
    public static final Object PROCEED = new Object();

    private static final Map<String, StandIn> STAND_INS = new HashMap<>();
    private static final Map<Class<?>, Boolean> ACCEPTS_ANYTHING = new ConcurrentHashMap<>();
    private static final ThreadLocal<Boolean> IS_PROBING = new ThreadLocal<>();
    private static final long LONGEST_PAUSE = 10_000;
    private static long paused;
    private static Object result;
    private static volatile Object unwritten;
    private static FileInputStream input;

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
        Probe.restartClock();
        paused = 0;
        input = null;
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

    /** Starts such a body under tests. It explains the test's failure, if the test does fail. */
    public static void noteUnwritten() {
        unwritten = Driver.frames(new Throwable());
    }

    /** The frames of the last such body that has run since this was last called, or null. */
    static Object takeUnwritten() {
        Object frames = unwritten;
        unwritten = null;
        return frames;
    }

    /** Stands for a body of a class that was not handed in. */
    public static Error absent(String type) {
        return Protocol.stop("missing", "No class `" + type + "` was handed in.");
    }

    /** Runs at the start of each {@code equals} under test, and fails the test if that accepts anything. */
    public static void probeEquals(Object self) {
        if (IS_PROBING.get() != null) {
            return;
        }
        boolean acceptsAnything = ACCEPTS_ANYTHING.computeIfAbsent(self.getClass(), type -> {
            IS_PROBING.set(true);
            try {
                return self.equals(new Object());
            } catch (RuntimeException refused) {
                return false;
            } finally {
                IS_PROBING.remove();
            }
        });
        if (acceptsAnything) {
            String name = self.getClass().isAnonymousClass() ? "An object" : "A `" + self.getClass().getSimpleName() + "`";
            throw Protocol.stop("refused", name + " claims to be equal to everything.");
        }
    }

    public static void exit(int code) {
        MainRun run = MainRun.current;
        throw run != null ? run.exit(code) : Protocol.stop("exit", code);
    }

    public static void addShutdownHook(Thread hook) {
        if (MainRun.current != null) {
            MainRun.current.addShutdownHook(hook);
        }
    }

    /** Stands for {@code FileDescriptor.out}, since the real one carries the protocol. */
    public static FileDescriptor out() {
        try {
            return Capture.current == null ? FileDescriptor.err : Capture.current.descriptor();
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
    }

    /** Stands for {@code FileDescriptor.in}. */
    public static FileDescriptor in() {
        File file = new File(".grader-input");
        try {
            if (input == null) {
                try (FileOutputStream typed = new FileOutputStream(file)) {
                    typed.write(Keyboard.INSTANCE.takeTheRest());
                }
                input = new FileInputStream(file);
            }
            return input.getFD();
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
    }

    /** Stands for a dialog that only shows a message, since there is no screen. */
    public static void showMessageDialog(Object... ignored) {}

    /** Stands for a body of the starter's that does not compile beside the student's classes. */
    public static Error misfit(String type) {
        return Protocol.stop("missing", "No class `" + type + "` was handed in, and the starter's does not fit the rest.");
    }

    /** Stands for {@code Thread.sleep}. A pause for effect is skipped, but a long one is a hang. */
    public static void pause(long milliseconds) throws InterruptedException {
        // With threads, a pause decides what runs next. A test may time it.
        if (Thread.activeCount() > 1 || Protocol.isServingTests()) {
            Thread.sleep(milliseconds);
            return;
        }
        paused += milliseconds;
        if (milliseconds >= LONGEST_PAUSE || paused > 30 * LONGEST_PAUSE) {
            throw Protocol.stop("limit", "pauses");
        }
    }

    public static void pause(java.time.Duration length) throws InterruptedException {
        pause(length.toMillis());
    }

    public static void pause(TimeUnit unit, long length) throws InterruptedException {
        pause(unit.toMillis(length));
    }

    @SuppressWarnings("unchecked")
    private static <T extends Throwable> T unchecked(Throwable thrown) throws T {
        throw (T) thrown;
    }
}
