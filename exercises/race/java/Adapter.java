import grader_driver.Answerer;
import grader_driver.Call;
import grader_driver.Hooks;
import grader_driver.Members;
import grader_driver.Stop;
import grader_driver.Student;
import grader_driver.Watch;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;

/** Maps the grader's calls to the student's code. It judges nothing. */
public final class Adapter implements Answerer, Hooks.StandIn {
    /** Items of at least this size cannot be taken for indexes. */
    private static final int LARGE = 1_000_000;

    private static final Map<String, String> RACERS = Map.of(
            "bubble", "Bubble::sort",
            "insertion", "Insertion::sort",
            "selection", "Selection::sort",
            "merge", "Merge::sort",
            "for", "ForLoop::fibonacci",
            "while", "WhileLoop::fibonacci",
            "recursion", "Recursion::fibonacci",
            "matrix", "MatrixPower::fibonacci");

    private int products;

    @Override
    public void answer(Call call, Student student) throws Throwable {
        boolean isWatched = call.number("most_operations") > 0;
        Watch.count(LARGE, call.number("most_operations"));
        Student code = isWatched ? student.watched() : student;
        int[] items = call.numbers("items");
        int n = (int) call.number("n");
        switch (call.name()) {
            case "sort" -> call.reply("items", new Racer(call, code, items).sorted(items));
            case "count_sort" -> new Racer(call, code, items).run(enlarged(items));
            case "trace_sort" -> {
                call.reply("compared", Watch.record(items));
                call.reply("library", List.of());
                new Racer(call, code, items).run(items);
            }
            case "time_sort" -> time(call, code, items);
            case "time_fibonacci" -> time(call, code, n);
            case "fibonacci" -> {
                products = 0;
                Hooks.intercept("Matrix.times", this);
                call.reply("value", String.valueOf(new Racer(call, code, n).run(n)));
                call.reply("products", products);
            }
            default -> bet(call, student);
        }
        call.reply("operations", isWatched ? Watch.operations() : null);
    }

    @Override
    public Object run(String method, Object matrix, Object... arguments) {
        products++;
        return Hooks.PROCEED;
    }

    private static int[] enlarged(int[] items) {
        for (int i = 0; i < items.length; i++) {
            items[i] += LARGE;
        }
        return items;
    }

    /** The inputs are copied before the clock starts. */
    private static void time(Call call, Student student, Object input) throws ReflectiveOperationException {
        Racer racer = new Racer(call, student, input);
        Object[] inputs = new Object[(int) call.number("repeats")];
        for (int i = 0; i < inputs.length; i++) {
            inputs[i] = input instanceof int[] items ? items.clone() : input;
        }
        long start = System.nanoTime();
        for (Object each : inputs) {
            racer.run(each);
        }
        call.reply("nanoseconds", System.nanoTime() - start);
    }

    private static void bet(Call call, Student student) throws ReflectiveOperationException {
        boolean isMade = call.name().equals("new_wallet") || student.works("Wallet.Wallet");
        Object wallet = isMade ? Members.make(student.type("Wallet")) : Members.blank(student.type("Wallet"));
        Field points = points(wallet.getClass());
        if (!call.name().equals("new_wallet")) {
            points.set(wallet, whole(call.number("points")));
        }
        if (call.name().equals("is_game_over")) {
            call.reply("over", Members.invoke(wallet, "isGameOver"));
        } else if (call.name().equals("settle")) {
            call.reply("accepted", Members.invoke(wallet, "settle", whole(call.number("bet")), call.number("right") == 1));
        }
        call.reply("points", ((Number) points.get(wallet)).longValue());
    }

    /** An `Integer` where it fits, since that suits both an `int` and a `long`. */
    private static Object whole(long number) {
        return number == (int) number ? (Object) (int) number : (Object) number;
    }

    /** The field `points`, or else the first whole number that can change. */
    private static Field points(Class<?> wallet) {
        Field found = null;
        for (Field field : Members.fields(wallet, long.class, int.class)) {
            if (!Modifier.isFinal(field.getModifiers()) && (found == null || field.getName().equals("points"))) {
                found = field;
            }
        }
        if (found == null) {
            throw Stop.missing("`Wallet` has no field `points`.");
        }
        return found;
    }

    private static final class Racer {
        private final Method method;
        private final Object receiver;

        Racer(Call call, Student student, Object example) throws ReflectiveOperationException {
            String key = RACERS.get(call.text("racer"));
            method = Members.method(student.ownerOf(key), student.methodOf(key), example);
            receiver = Members.receiver(student.ownerOf(key), method);
        }

        /** A sort that is `void` works in place. */
        int[] sorted(int[] items) throws ReflectiveOperationException {
            Object result = run(items);
            if (result == null && method.getReturnType() != void.class) {
                throw Stop.because("it returned null");
            }
            return result instanceof int[] sorted ? sorted : items;
        }

        Object run(Object input) throws ReflectiveOperationException {
            return method.invoke(receiver, input);
        }
    }
}
