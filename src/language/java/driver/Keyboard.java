package grader_driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.util.Arrays;

/**
 * Gives input a line at a time, as a terminal does, so that a new {@code Scanner} for each line works.
 * There is only one, since the JDK keeps hold of the first {@code System.in} that it reads.
 */
final class Keyboard extends InputStream {
    static final Keyboard INSTANCE = new Keyboard();

    private byte[] typed = {};
    private int next;
    private boolean hasRunOut;
    /** It is told of each read, where prompts are ignored. */
    private MainRun listener;

    private Keyboard() {}

    synchronized void type(String input, MainRun listener) {
        typed = input.getBytes(UTF_8);
        next = 0;
        hasRunOut = false;
        this.listener = listener;
    }

    synchronized boolean hasRunOut() {
        return hasRunOut;
    }

    synchronized byte[] takeTheRest() {
        byte[] rest = Arrays.copyOfRange(typed, next, typed.length);
        next = typed.length;
        return rest;
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public synchronized int read(byte[] into, int start, int room) {
        if (listener != null) {
            listener.noteRead();
        }
        if (room > 0 && next == typed.length) {
            hasRunOut = true;
            return -1;
        }
        int count = 0;
        while (count < room && next < typed.length && (count == 0 || typed[next - 1] != '\n')) {
            into[start + count++] = typed[next++];
        }
        return count;
    }
}
