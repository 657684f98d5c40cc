package grader_driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;

/**
 * Keeps what is printed, up to a limit. Text goes straight to the buffer, since the usual way
 * through two others takes longer than a short program does.
 */
final class Capture extends PrintStream {
    private static final int MOST_BYTES = 128 << 10;
    private static final int MOST_BYTES_SHOWN = 2000;
    private static final File DIRECT = new File(".grader-output");

    /** The one that stands for standard output now, if any does. */
    static Capture current;

    private final Bounded printed;

    private Capture() {
        super(new Bounded(), false, UTF_8);
        printed = (Bounded) out;
    }

    static Capture begin() {
        current = new Capture();
        System.setOut(current);
        return current;
    }

    /** Nothing that is printed from here on is kept. */
    void end() {
        System.out.flush();
        printed.end();
        System.setOut(System.err);
        current = null;
    }

    String text() {
        return printed.toString(UTF_8);
    }

    int length() {
        return printed.takeDirect();
    }

    /** Stands for {@code FileDescriptor.out}. What is written to it is kept too. */
    FileDescriptor descriptor() throws IOException {
        return printed.direct().getFD();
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
        private FileOutputStream direct;
        private FileInputStream written;
        private boolean hasEnded;

        synchronized FileOutputStream direct() throws IOException {
            if (direct == null) {
                direct = new FileOutputStream(DIRECT);
                written = new FileInputStream(DIRECT);
            }
            return direct;
        }

        /** Adds what has been written to the descriptor, and returns the length of all the output. */
        synchronized int takeDirect() {
            try {
                if (written != null && !hasEnded) {
                    byte[] bytes = written.readNBytes(MOST_BYTES + 1);
                    keep(bytes, 0, bytes.length);
                }
                return count;
            } catch (IOException failed) {
                throw new UncheckedIOException(failed);
            }
        }

        synchronized void end() {
            takeDirect();
            hasEnded = true;
        }

        @Override
        public void write(int oneByte) {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public synchronized void write(byte[] bytes, int start, int length) {
            takeDirect();
            keep(bytes, start, hasEnded ? 0 : length);
        }

        private void keep(byte[] bytes, int start, int length) {
            if (count + length > MOST_BYTES) {
                System.err.write(buf, 0, Math.min(count, MOST_BYTES_SHOWN));
                throw Protocol.stop("limit", "output");
            }
            super.write(bytes, start, length);
        }
    }
}
