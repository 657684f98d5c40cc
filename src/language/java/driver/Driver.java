package grader_driver;

import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;

/** Answers the grader's calls with an exercise's adapter and a student's classes. */
public final class Driver {
    private static final int MOST_FRAMES = 20;

    private Driver() {}

    /** The first request holds the classes, and what the student calls things. */
    public static void main(String[] arguments) throws Exception {
        Protocol.takeStandardStreams();
        Runtime.getRuntime().addShutdownHook(new StackPrinter());
        Map<?, ?> program = new Call(Protocol.receive()).input;
        if (program.containsKey("suite")) {
            new Suite(program, new Student(program, "classes")).serve();
        }
        Surroundings surroundings = new Surroundings();
        Answerer general = new GeneralAdapter(surroundings);
        Answerer own = program.get("adapter") instanceof Map<?, ?> compiled ? adapter(compiled) : general;
        Student student = new Student(program, "classes");
        Protocol.send("value", Map.of());
        for (String line = Protocol.receive(); line != null; line = Protocol.receive()) {
            Call call = new Call(line);
            if (call.name().equals("probe")) {
                Probe.begin(call);
                student.forgetStatics();
                continue;
            }
            Seeded.reseed(call.number("seed"));
            Hooks.clear();
            try {
                if (call.name().equals("reset")) {
                    student.reset();
                    call.reply("is_fresh", surroundings.areUntouched());
                } else if (call.name().equals("load")) {
                    student = new Student(call.input, "classes");
                } else if (call.name().equals("call") || call.name().equals("begin")) {
                    general.answer(call, student);
                } else {
                    own.answer(call, student);
                }
                Protocol.send("value", call.reply);
            } catch (Throwable thrown) {
                Throwable cause = unwrapped(thrown);
                Protocol.send(explained(cause, frames(cause)));
                if (!Probe.isTryingVariants()) {
                    student.reload();
                }
            }
        }
        Runtime.getRuntime().halt(0);
    }

    private static Answerer adapter(Map<?, ?> compiled) throws Exception {
        return (Answerer) new Classes(compiled).load("adapter").loadClass("Adapter").getConstructor().newInstance();
    }

    static Throwable unwrapped(Throwable thrown) {
        boolean wraps = thrown instanceof InvocationTargetException || thrown instanceof ExceptionInInitializerError;
        return wraps && thrown.getCause() != null ? unwrapped(thrown.getCause()) : thrown;
    }

    /** The reply for a call that ended with {@code thrown}. */
    static Map<String, Object> explained(Throwable thrown, List<Object> frames) {
        if (thrown instanceof Stop stop && stop.kind != null) {
            return Map.of(stop.kind, stop.content);
        } else if (thrown instanceof VirtualMachineError && Probe.isTryingVariants()) {
            // The grader replaces the process after a limit, which is too slow for trying variants.
            return explained(Stop.because(Probe.OUT_OF_TIME), frames);
        } else if (thrown instanceof StackOverflowError) {
            return Map.of("limit", "stack");
        } else if (thrown instanceof OutOfMemoryError) {
            throw Protocol.stop("limit", "memory");
        }
        String exception = thrown instanceof Stop ? "" : thrown.getClass().getSimpleName();
        String message = thrown.getMessage() == null ? "" : thrown.getMessage();
        if (Keyboard.INSTANCE.hasRunOut() && thrown.getClass() == NoSuchElementException.class) {
            message = (message.isEmpty() ? "" : message + ". ") + "It asked for more input than there is.";
        }
        return Map.of("threw", Map.of("exception", exception, "message", message, "frames", frames));
    }

    /** The file and line of each frame in the student's code, innermost first. */
    static List<Object> frames(Throwable thrown) {
        return frames(thrown, MOST_FRAMES);
    }

    static List<Object> frames(Throwable thrown, int most) {
        List<Object> frames = new ArrayList<>();
        for (StackTraceElement frame : thrown.getStackTrace()) {
            boolean isPlaced = frame.getFileName() != null && frame.getLineNumber() > 0;
            if (isPlaced && Student.LOADER.equals(frame.getClassLoaderName()) && frames.size() < most) {
                frames.add(List.of(frame.getFileName(), frame.getLineNumber()));
            }
        }
        return frames;
    }
}
