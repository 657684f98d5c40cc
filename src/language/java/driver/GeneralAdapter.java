package grader_driver;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The adapter for a manifest's signatures. A call names the method and brings its arguments. */
final class GeneralAdapter implements Answerer {
    private final Surroundings surroundings;
    /** The object that was made last, and the one before it. */
    private Object object;

    private Object earlier;

    GeneralAdapter(Surroundings surroundings) {
        this.surroundings = surroundings;
    }

    @Override
    public void answer(Call call, Student student) throws Throwable {
        if (call.name().equals("begin")) {
            student.forgetStatics();
            return;
        }
        String[] name = call.text("name").split("\\.", 2);
        List<?> given = (List<?>) call.input.get("arguments");
        Fit.student = student;
        try {
            call.reply("result", switch (call.text("kind")) {
                case "program" -> run(call, student, name[0]);
                case "constructor" -> make(student.type(name[0]), given);
                default -> invoke(call, student.type(name[0]), name[1], given);
            });
        } catch (InvocationTargetException thrown) {
            if (!call.is("catches") || !(thrown.getCause() instanceof Exception)) {
                throw thrown;
            }
            call.reply("result", Map.of("error", kinds(thrown.getCause()), "message", Objects.toString(thrown.getCause().getMessage(), "")));
        }
    }

    /** A static {@code Scanner} would hold on to the last run's input, so the classes are loaded afresh. */
    private String run(Call call, Student student, String owner) throws Throwable {
        student.reload();
        MainRun run = new MainRun(student.type(owner), call);
        call.reply("exit", run.exit() == null ? 0 : run.exit() & 0xFF);
        call.reply("reads", run.reads());
        call.reply("is_spent", !surroundings.areUntouched());
        return run.output();
    }

    private Object make(Class<?> type, List<?> given) throws ReflectiveOperationException {
        earlier = object;
        object = null;
        Fit fit = Fit.best(List.of(type.getDeclaredConstructors()), given);
        if (fit == null) {
            throw Stop.missing("`" + type.getSimpleName() + "` has no constructor that takes " + wanted(given));
        }
        object = ((Constructor<?>) fit.executable()).newInstance(fit.arguments());
        return null;
    }

    private Object invoke(Call call, Class<?> type, String name, List<?> given) throws ReflectiveOperationException {
        List<Executable> named = new ArrayList<>();
        for (Class<?> owner = type; owner != null && owner != Object.class; owner = owner.getSuperclass()) {
            for (Method method : owner == type ? type.getMethods() : new Method[0]) {
                if (method.isDefault() && method.getName().equals(name)) {
                    named.add(method);
                }
            }
            for (Method method : owner.getDeclaredMethods()) {
                if (method.getName().equals(name) && !method.isBridge()) {
                    named.add(method);
                }
            }
        }
        Fit fit = Fit.best(named, given);
        if (fit == null) {
            throw Stop.missing("`" + type.getSimpleName() + "` has no method `" + name + "` that takes " + wanted(given));
        }
        Method method = (Method) fit.executable();
        Object receiver = !call.text("kind").equals("method") ? Members.receiver(type, method)
                : call.is("is_on_earlier") ? earlier : object;
        Object[] arguments = fit.arguments();
        List<?> before = call.is("watches_arguments") ? (List<?>) Plain.written(arguments) : List.of();
        try {
            if (call.is("prints")) {
                return printed(method, receiver, arguments);
            }
            Object result = method.invoke(receiver, arguments);
            if (!(call.input.get("changes") instanceof Long index)) {
                return Plain.written(result);
            }
            Object changed = Plain.written(arguments[index.intValue()]);
            return call.is("returns_too") ? Map.of("tuple", Arrays.asList(Plain.written(result), changed)) : changed;
        } finally {
            tellOfChanges(call, before, arguments);
        }
    }

    private static void tellOfChanges(Call call, List<?> before, Object[] arguments) throws IllegalAccessException {
        List<?> after = before.isEmpty() ? before : (List<?>) Plain.written(arguments);
        for (int i = before.size() - 1; i >= 0; i--) {
            if (!Objects.equals(before.get(i), after.get(i))) {
                call.reply("changed", List.of(Arrays.asList(i, after.get(i))));
            }
        }
    }

    private static String printed(Method method, Object receiver, Object[] arguments) throws ReflectiveOperationException {
        Capture printed = Capture.begin();
        try {
            method.invoke(receiver, arguments);
        } finally {
            printed.end();
        }
        return printed.text();
    }

    private static String wanted(List<?> given) {
        String count = given.size() == 1 ? "this argument" : "these " + given.size() + " arguments";
        return (given.isEmpty() ? "nothing" : count) + ". Write its first line as the starter does.";
    }

    private static List<String> kinds(Throwable thrown) {
        List<String> kinds = new ArrayList<>();
        for (Class<?> kind = thrown.getClass(); kind != Throwable.class; kind = kind.getSuperclass()) {
            kinds.add(kind.getSimpleName());
        }
        return kinds;
    }
}
