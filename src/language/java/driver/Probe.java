package grader_driver;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** What a build with variants calls, to choose one, report its coverage and stop in good time. */
public final class Probe {
    static final String OUT_OF_TIME = "it ran for too long";
    /** The clock is read once in this many lines. It starts at the first reading. */
    private static final int LINES_PER_READING = 1024;

    /** The variant to run. 0 is the code as it is. */
    public static int variant;

    private static Set<Long> covered;
    private static long allowed;
    private static long deadline;
    private static int lines;
    private static boolean isLate;

    private Probe() {}

    /** Obeys a {@code probe} request. */
    static void begin(Call probe) {
        variant = (int) probe.number("variant");
        allowed = probe.number("millis") * 1_000_000;
        covered = probe.text("record").equals("coverage") ? new HashSet<>() : null;
        Trace.begin(probe);
    }

    static void restartClock() {
        deadline = 0;
        lines = 0;
        isLate = false;
    }

    static boolean isTryingVariants() {
        return allowed > 0;
    }

    public static boolean isAmong(int first, int last) {
        return variant >= first && variant <= last;
    }

    public static void at(int file, int line) {
        if (covered != null) {
            cover(file, line);
        }
        tick();
    }

    /** Once time is up, every line throws, so no {@code catch} keeps the code going. */
    public static void tick() {
        if (++lines % LINES_PER_READING == 0 && allowed > 0) {
            long now = System.nanoTime();
            deadline = deadline == 0 ? now + allowed : deadline;
            isLate = now > deadline;
        }
        if (isLate) {
            throw Stop.because(OUT_OF_TIME);
        }
    }

    /** For a variant that would not compile alone, as when it reaches the end without a result. */
    public static Error misfit() {
        return Stop.because("this variant is not a whole method");
    }

    private static synchronized void cover(int file, int line) {
        if (covered.add((long) file << 32 | line)) {
            Protocol.report(Map.of("kind", "line", "file", file, "line", line));
        }
    }
}
