package grader_driver;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How a test ended, as the grader is told it. */
final class Outcomes {
    private static final int MOST_OWN_FRAMES = 4;
    private static final int LONGEST_TEXT = 10_000;
    /** How JUnit 4 words two values that differ. */
    private static final Pattern UNEQUAL = Pattern.compile("(?s)(.*?)expected: ?<(.*)> but was: ?<(.*)>");

    private Outcomes() {}

    /** {@code files} holds the file of each top-level class of the tests. */
    static Object of(boolean hasPassed, Throwable thrown, Map<?, ?> files) {
        // A test may catch the error that stands for broken code, but has still reached it.
        Map<String, Object> deferred = Protocol.takeDeferred();
        Object unwritten = Hooks.takeUnwritten();
        if (deferred != null) {
            return deferred.containsKey("refused") ? deferred : Map.of("halted", deferred);
        } else if (thrown == null) {
            return hasPassed ? "passed" : "not-run";
        } else if (unwritten != null) {
            return Map.of("halted", Map.of("unwritten", unwritten));
        }
        Throwable cause = Driver.unwrapped(thrown);
        List<Object> frames = frames(cause, files);
        if (cause instanceof AssertionError && frames.size() <= 1) {
            return Map.of("failed", failure(cause, frames));
        }
        return Map.of("halted", Driver.explained(cause, frames));
    }

    private static Map<String, Object> failure(Throwable thrown, List<Object> frames) {
        String message = thrown.getMessage() == null ? "" : thrown.getMessage().strip();
        Map<String, Object> failure = new LinkedHashMap<>(Map.of("frames", frames, "is_expected_first", true));
        Object expected = side(thrown, "getExpected");
        Object actual = side(thrown, "getActual");
        Matcher unequal = UNEQUAL.matcher(message);
        boolean isWorded = unequal.matches();
        if (expected != null && actual != null) {
            failure.put("sides", List.of(clipped(expected.toString()), clipped(actual.toString())));
        } else if (isWorded) {
            failure.put("sides", List.of(clipped(unequal.group(2)), clipped(unequal.group(3))));
        }
        failure.put("message", clipped(message));
        return failure;
    }

    /** opentest4j and JUnit 4's {@code ComparisonFailure} both have such getters. */
    private static Object side(Throwable thrown, String getter) {
        try {
            Object side = thrown.getClass().getMethod(getter).invoke(thrown);
            return side == null || side instanceof String ? side : side.getClass().getMethod("getStringRepresentation").invoke(side);
        } catch (ReflectiveOperationException absent) {
            return null;
        }
    }

    /** The student's own frames, and then the line of the test, innermost first. */
    private static List<Object> frames(Throwable thrown, Map<?, ?> files) {
        List<Object> frames = new ArrayList<>();
        for (Object frame : Driver.frames(thrown, Integer.MAX_VALUE)) {
            String name = (String) ((List<?>) frame).get(0);
            if (files.values().stream().anyMatch(path -> ("/" + path).endsWith("/" + name))) {
                frames.add(frame);
                break;
            } else if (frames.size() < MOST_OWN_FRAMES && !frames.contains(frame)) {
                frames.add(frame);
            }
        }
        return frames;
    }

    private static String clipped(String text) {
        return text.substring(0, Math.min(text.length(), LONGEST_TEXT));
    }
}
