package grader_driver;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One call from the grader, and the reply so far. */
public final class Call {
    private final String name;
    final Map<?, ?> input;
    final Map<String, Object> reply = new LinkedHashMap<>();

    Call(String line) {
        List<?> call = (List<?>) Json.read(line);
        name = (String) call.get(0);
        input = (Map<?, ?>) call.get(1);
    }

    public String name() {
        return name;
    }

    public long number(String key) {
        return input.get(key) instanceof Long number ? number : 0;
    }

    public int[] numbers(String key) {
        List<?> items = input.get(key) instanceof List<?> list ? list : List.of();
        int[] numbers = new int[items.size()];
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = ((Long) items.get(i)).intValue();
        }
        return numbers;
    }

    boolean is(String key) {
        return Boolean.TRUE.equals(input.get(key));
    }

    public String text(String key) {
        return input.get(key) instanceof String text ? text : "";
    }

    /** Sets one field of the reply to a number, a string, an array, a list or a map. */
    public void reply(String key, Object value) {
        reply.put(key, value);
    }
}
