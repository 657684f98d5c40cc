package grader_driver;

/** Ends a call with something other than a value. A student's {@code catch (Exception e)} misses it. */
public final class Stop extends Error {
    private static final long serialVersionUID = 1;

    /** The kind of reply, or null for one that shows where the student's code was. */
    final String kind;

    final transient Object content;

    private Stop(String kind, Object content) {
        super(String.valueOf(content));
        this.kind = kind;
        this.content = content;
    }

    /** A class, method or field that the task asks for is not there. */
    public static Stop missing(String sentence) {
        return new Stop("missing", sentence);
    }

    /** The code to be tried cannot be reached, because of a fault that another check reports. */
    public static Stop unreached(String sentence) {
        return new Stop("unreached", sentence);
    }

    /** The student's code has done something that the exercise does not allow. */
    public static Stop because(String clause) {
        return new Stop(null, clause);
    }

    public static Stop exit(int code) {
        return new Stop("exit", code);
    }
}
