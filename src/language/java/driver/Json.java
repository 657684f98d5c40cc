package grader_driver;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The JSON of the protocol. The JDK has none, and a student's machine has no other library. */
final class Json {
    private final String text;
    private int at;

    private Json(String text) {
        this.text = text;
    }

    /** Reads what the grader wrote, which has no spaces and no fractions. */
    static Object read(String text) {
        return new Json(text).value();
    }

    static String write(Object value) {
        StringBuilder out = new StringBuilder(1024);
        write(value, out);
        return out.toString();
    }

    private Object value() {
        if (skip('"')) {
            return string();
        }
        if (skip('[')) {
            List<Object> items = new ArrayList<>();
            for (; !skip(']'); skip(',')) {
                items.add(value());
            }
            return items;
        }
        if (skip('{')) {
            Map<Object, Object> fields = new LinkedHashMap<>();
            for (; !skip('}'); skip(',')) {
                Object key = value();
                skip(':');
                fields.put(key, value());
            }
            return fields;
        }
        return word();
    }

    private Object word() {
        int start = at;
        while (text.charAt(at) != ',' && text.charAt(at) != ']' && text.charAt(at) != '}') {
            at++;
        }
        return switch (text.charAt(start)) {
            case 't' -> true;
            case 'f' -> false;
            case 'n' -> null;
            default -> Long.parseLong(text, start, at, 10);
        };
    }

    private String string() {
        StringBuilder out = new StringBuilder();
        while (true) {
            int start = at;
            for (char c = text.charAt(at); c != '"' && c != '\\'; c = text.charAt(at)) {
                at++;
            }
            out.append(text.substring(start, at));
            if (text.charAt(at++) == '"') {
                return out.toString();
            }
            char escape = text.charAt(at++);
            if (escape == 'u') {
                out.append((char) Integer.parseInt(text, at, at + 4, 16));
                at += 4;
            } else {
                int known = "bfnrt".indexOf(escape);
                out.append(known < 0 ? escape : "\b\f\n\r\t".charAt(known));
            }
        }
    }

    private boolean skip(char expected) {
        boolean found = text.charAt(at) == expected;
        at += found ? 1 : 0;
        return found;
    }

    private static void write(Object value, StringBuilder out) {
        if (value instanceof Integer number) {
            out.append(number.intValue());
        } else if (value instanceof String string) {
            quote(string, out);
        } else if (value instanceof Object[] items) {
            out.append('[');
            for (Object item : items) {
                write(item, out);
                out.append(',');
            }
            close(']', out);
        } else if (value instanceof int[] numbers) {
            out.append(Arrays.toString(numbers));
        } else if (value instanceof List<?> items) {
            write(items.toArray(), out);
        } else if (value instanceof Map<?, ?> fields) {
            out.append('{');
            for (Map.Entry<?, ?> field : fields.entrySet()) {
                write(field.getKey(), out);
                write(field.getValue(), out.append(':'));
                out.append(',');
            }
            close('}', out);
        } else {
            out.append(value);
        }
    }

    private static void close(char bracket, StringBuilder out) {
        if (out.charAt(out.length() - 1) == ',') {
            out.setLength(out.length() - 1);
        }
        out.append(bracket);
    }

    private static void quote(String string, StringBuilder out) {
        char[] characters = string.toCharArray();
        int done = 0;
        out.append('"');
        for (int at = 0; at < characters.length; at++) {
            char c = characters[at];
            if (c < ' ' || c == '"' || c == '\\') {
                out.append(string.substring(done, at));
                out.append(c == '\n' ? "\\n" : "\\u" + Integer.toHexString(0x10000 | c).substring(1));
                done = at + 1;
            }
        }
        out.append(string.substring(done)).append('"');
    }
}
