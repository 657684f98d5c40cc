package grader_driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a traced build calls at each step. {@code variables} holds a name, a value, a name, and so on. */
public final class Trace {
    /** Endless code is taken to be in its loop by this step, and is stopped after a few more. */
    private static final long FIRST_LATE_STEP = 20_000;

    private static final long LAST_STEP = 21_000;
    private static final int LONGEST_PRINT = 2_000;

    private static long count;
    private static long most;
    private static boolean isEndless;
    private static boolean avoidsTheirCode;
    /** True while a value is being shown, which may call the student's {@code toString}. */
    private static boolean isShowing;

    private static PrintStream tee;

    private Trace() {}

    static void begin(Call probe) {
        count = 0;
        most = probe.number("most_steps");
        isEndless = probe.is("is_endless");
        avoidsTheirCode = probe.is("avoids_their_code");
    }

    public static void step(String kind, int file, int line, String function, Object[] variables) {
        record(Map.of("kind", kind, "file", file, "line", line, "function", function), variables, null);
    }

    public static void returns(Object value, int file, int line, String function, Object[] variables) {
        record(Map.of("kind", "return", "file", file, "line", line, "function", function), variables, new Object[] {value});
    }

    public static synchronized void raises(Throwable thrown) {
        if (isRecording()) {
            Protocol.report(Map.of("kind", "raise", "value", thrown.getClass().getSimpleName()));
        }
    }

    public static synchronized void leave() {
        if (isRecording()) {
            Protocol.report(Map.of("kind", "leave"));
        }
    }

    private static boolean isRecording() {
        return !isShowing && count <= most;
    }

    private static synchronized void record(Map<String, Object> place, Object[] variables, Object[] returned) {
        if (isShowing) {
            return;
        }
        if (++count > most) {
            goOnUnrecorded(place);
            return;
        }
        watchOutput();
        Map<String, Object> event = new HashMap<>(place);
        List<Object> shown = new ArrayList<>();
        for (int i = 0; i < variables.length; i += 2) {
            shown.add(List.of(variables[i], shown(variables[i + 1])));
        }
        event.put("variables", shown);
        event.put("value", returned == null ? null : shown(returned[0]));
        Protocol.report(event);
    }

    private static void goOnUnrecorded(Map<String, Object> place) {
        if (isEndless && count > LAST_STEP) {
            throw Stop.because(Probe.OUT_OF_TIME);
        } else if (isEndless && count > FIRST_LATE_STEP && place.get("kind").equals("line")) {
            Protocol.report(Map.of("kind", "repeat", "file", place.get("file"), "line", place.get("line")));
        }
    }

    private static String shown(Object value) {
        isShowing = true;
        try {
            return Shown.of(value, avoidsTheirCode);
        } finally {
            isShowing = false;
        }
    }

    /** The driver and the tests replace {@code System.out}, so this is looked at before each step. */
    private static void watchOutput() {
        PrintStream out = System.out;
        if (out == tee) {
            return;
        }
        OutputStream both = new OutputStream() {
            @Override
            public void write(int oneByte) {
                write(new byte[] {(byte) oneByte}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int start, int length) {
                out.write(bytes, start, length);
                if (isRecording()) {
                    Protocol.report(Map.of("kind", "print", "value", new String(bytes, start, Math.min(length, LONGEST_PRINT), UTF_8)));
                }
            }

            @Override
            public void flush() {
                out.flush();
            }
        };
        tee = new PrintStream(both, false, UTF_8);
        System.setOut(tee);
    }
}
