package grader_driver;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One run of a class's {@code main}, which ends when it would under {@code java}. Its output is kept. */
public final class MainRun {
    /** The one that is under way, if any is. */
    static volatile MainRun current;

    private final Thread mainThread = Thread.currentThread();
    private final Capture printed;
    private final List<Thread> shutdownHooks = new ArrayList<>();
    private final List<Object> reads = new ArrayList<>();
    /** The program is stopped at the read with this number, counted from 1. */
    private final long lastRead;

    private volatile Integer exit;

    public MainRun(Class<?> type) throws Throwable {
        this(type, new Call("[\"call\",{\"arguments\":[\"\"]}]"));
    }

    MainRun(Class<?> type, Call call) throws Throwable {
        List<?> args = call.input.get("args") instanceof List<?> given ? given : List.of();
        lastRead = call.number("last_read");
        Object[] arguments = {args.toArray(new String[0])};
        Method main = Members.find(type, "main", arguments);
        if (main == null) {
            arguments = Members.find(type, "main") == null ? arguments : new Object[0];
            main = Members.method(type, "main", arguments);
        }
        printed = Capture.begin();
        String input = (String) ((List<?>) call.input.get("arguments")).get(0);
        Keyboard.INSTANCE.type(input, call.is("ignores_prompts") || call.is("notes_reads") ? this : null);
        current = this;
        try {
            main.invoke(Members.receiver(type, main), arguments);
            waitForOtherThreads();
            runShutdownHooks();
        } catch (InvocationTargetException | ExceptionInInitializerError | InterruptedException | Stop thrown) {
            if (exit == null && call.is("catches") && Driver.unwrapped(thrown) instanceof Exception uncaught) {
                System.err.println("Exception in thread \"main\" " + uncaught);
                exit = 1;
            } else if (exit == null) {
                System.err.print(output());
                throw thrown;
            }
        } finally {
            current = null;
            printed.end();
            Keyboard.INSTANCE.takeTheRest();
        }
    }

    public String output() {
        return reads.isEmpty() ? printed.text().replace("\r\n", "\n") : printed.text();
    }

    /** What it gave to {@code System.exit}, or null if it returned. */
    public Integer exit() {
        return exit;
    }

    /** How many bytes had been printed at each read. */
    List<Object> reads() {
        return reads;
    }

    void noteRead() {
        reads.add(printed.length());
        if (reads.size() == lastRead) {
            throw Protocol.stop("value", Map.of("result", output(), "reads", reads));
        }
    }

    synchronized void addShutdownHook(Thread hook) {
        shutdownHooks.add(hook);
    }

    /** The stack still has to unwind, but nothing that is printed on the way counts. */
    Error exit(int code) {
        if (exit == null) {
            runShutdownHooks();
            printed.end();
            exit = code;
        }
        if (Thread.currentThread() != mainThread) {
            mainThread.interrupt();
        }
        return Stop.exit(code);
    }

    private void waitForOtherThreads() throws InterruptedException {
        while (exit == null && Thread.activeCount() > 1) {
            Thread[] threads = new Thread[2 * Thread.activeCount()];
            Thread awaited = null;
            for (int i = Thread.enumerate(threads) - 1; i >= 0; i--) {
                awaited = threads[i] == mainThread || threads[i].isDaemon() ? awaited : threads[i];
            }
            if (awaited == null) {
                return;
            }
            awaited.join();
        }
    }

    private synchronized void runShutdownHooks() {
        while (!shutdownHooks.isEmpty()) {
            Thread hook = shutdownHooks.remove(0);
            hook.start();
            try {
                hook.join();
            } catch (InterruptedException stopped) {
                return;
            }
        }
    }
}
