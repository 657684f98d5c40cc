package grader_driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** One run of a class's {@code main}, with what it prints to {@code System.out} kept. */
public final class MainRun {
    private static final int MOST_BYTES = 128 << 10;

    private final ByteArrayOutputStream printed = new ByteArrayOutputStream() {
        @Override
        public synchronized void write(byte[] bytes, int start, int length) {
            if (count + length > MOST_BYTES) {
                System.err.write(buf, 0, Math.min(count, 2000));
                throw Protocol.stop("limit", "output");
            }
            super.write(bytes, start, length);
        }
    };
    private Integer exit;

    public MainRun(Class<?> type) throws Throwable {
        Object[] arguments = {new String[0]};
        if (Members.find(type, "main", arguments) == null && Members.find(type, "main") != null) {
            arguments = new Object[0];
        }
        Method main = Members.method(type, "main", arguments);
        System.setOut(new PrintStream(printed, false, UTF_8));
        Hooks.mayExit = true;
        try {
            main.invoke(Members.receiver(type, main), arguments);
        } catch (InvocationTargetException thrown) {
            if (!(Driver.unwrapped(thrown) instanceof Stop stop && "exit".equals(stop.kind))) {
                System.err.print(output());
                throw thrown;
            }
            exit = (Integer) stop.content;
        } finally {
            System.out.flush();
            System.setOut(System.err);
        }
    }

    public String output() {
        return printed.toString(UTF_8).replace("\r\n", "\n");
    }

    /** What it gave to {@code System.exit}, or null if it returned. */
    public Integer exit() {
        return exit;
    }
}
