package grader_driver;

/** What an exercise's {@code Adapter} is: it maps calls to the student's code, and judges nothing. */
public interface Answerer {
    void answer(Call call, Student student) throws Throwable;
}
