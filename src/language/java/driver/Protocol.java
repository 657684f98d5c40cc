package grader_driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.util.Map;

/** The real standard streams, which carry a JSON line each way for each call. */
final class Protocol {
    private static final BufferedReader REQUESTS =
            new BufferedReader(new InputStreamReader(new FileInputStream(FileDescriptor.in), UTF_8));
    private static final OutputStream REPLIES = new FileOutputStream(FileDescriptor.out);

    private static boolean defersHalts;
    private static Map<String, Object> deferred;

    private Protocol() {}

    /** From here on, other code reads end of input and prints to standard error. */
    static void takeStandardStreams() {
        System.setIn(Keyboard.INSTANCE);
        System.setOut(System.err);
    }

    /** The next request, or null once the grader has hung up. */
    static String receive() throws IOException {
        return REQUESTS.readLine();
    }

    static void send(String kind, Object content) {
        send(Map.of(kind, content));
    }

    static synchronized void send(Map<String, Object> reply) {
        System.out.flush();
        write(Json.write(reply));
    }

    /** Sends an event of a probe. The reply to the call is still to come. */
    static void report(Map<String, Object> event) {
        write("\u001e".concat(Json.write(event)));
    }

    private static synchronized void write(String line) {
        try {
            REPLIES.write(line.concat("\n").getBytes(UTF_8));
        } catch (IOException hungUp) {
            Runtime.getRuntime().halt(1);
        }
    }

    /** Writes to the grader's file of what was printed, whatever holds the lock on {@code System.err}. */
    static void tell(String text) {
        try {
            new FileOutputStream(FileDescriptor.err).write(text.getBytes(UTF_8));
        } catch (IOException full) {
            // It is only a help.
        }
    }

    /** From here on, a halt fails the current test and the program goes on, since JUnit is slow to start. */
    static void deferHalts() {
        defersHalts = true;
    }

    static boolean isServingTests() {
        return defersHalts;
    }

    /** The first halt since this was last called, or null. */
    static synchronized Map<String, Object> takeDeferred() {
        Map<String, Object> first = deferred;
        deferred = null;
        return first;
    }

    /** Replies and ends the program, which no student's code can catch. */
    static synchronized Error stop(String kind, Object content) {
        if (defersHalts && !kind.equals("limit")) {
            deferred = deferred == null ? Map.of(kind, content) : deferred;
            return Stop.because(kind);
        }
        send(kind, content);
        Runtime.getRuntime().halt(1);
        return new AssertionError("halt does not return");
    }
}
