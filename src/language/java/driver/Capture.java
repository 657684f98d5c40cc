package grader_driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;

/**
 * Keeps what is printed, up to a limit. Text goes straight to the buffer, since the usual way
 * through two others takes longer than a short program does.
 */
final class Capture extends PrintStream {
    private static final int MOST_BYTES = 128 << 10;
    private static final int MOST_BYTES_SHOWN = 2000;

    private final Bounded printed;

    Capture() {
        super(new Bounded(), false, UTF_8);
        printed = (Bounded) out;
    }

    String text() {
        return printed.toString(UTF_8).replace("\r\n", "\n");
    }

    /** Takes back an unfinished line that ends as a question does. */
    void dropPrompt() {
        printed.dropPrompt();
    }

    @Override
    public void print(String text) {
        printed.writeBytes(String.valueOf(text).getBytes(UTF_8));
    }

    @Override
    public void println() {
        print("\n");
    }

    @Override
    public void println(String text) {
        print(String.valueOf(text).concat("\n"));
    }

    @Override
    public void println(Object value) {
        println(String.valueOf(value));
    }

    private static final class Bounded extends ByteArrayOutputStream {
        synchronized void dropPrompt() {
            int end = count;
            while (end > 0 && buf[end - 1] == ' ') {
                end--;
            }
            if (end > 0 && ":?>".indexOf(buf[end - 1]) >= 0) {
                while (count > 0 && buf[count - 1] != '\n') {
                    count--;
                }
            }
        }

        @Override
        public synchronized void write(byte[] bytes, int start, int length) {
            if (count + length > MOST_BYTES) {
                System.err.write(buf, 0, Math.min(count, MOST_BYTES_SHOWN));
                throw Protocol.stop("limit", "output");
            }
            super.write(bytes, start, length);
        }
    }
}
