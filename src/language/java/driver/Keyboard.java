package grader_driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;

/** Gives input a line at a time, as a terminal does, so that a new {@code Scanner} for each line works. */
final class Keyboard extends InputStream {
    private final byte[] typed;
    private final boolean dropsPrompts;
    private int next;

    Keyboard(String input, boolean dropsPrompts) {
        typed = input.getBytes(UTF_8);
        this.dropsPrompts = dropsPrompts;
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int start, int room) {
        if (dropsPrompts && System.out instanceof Capture printed) {
            printed.dropPrompt();
        }
        if (room > 0 && next == typed.length) {
            return -1;
        }
        int count = 0;
        while (count < room && next < typed.length && (count == 0 || typed[next - 1] != '\n')) {
            into[start + count++] = typed[next++];
        }
        return count;
    }
}
