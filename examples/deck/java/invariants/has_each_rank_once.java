import java.util.List;

class Rules {
    /** Null if the result is right, or else a sentence for the student. */
    static String hasEachRankOnce(List<Integer> ranks) {
        boolean holds = ranks.size() == 4 && ranks.containsAll(List.of(1, 2, 3, 4));
        return holds ? null : "The shuffle has lost a card, or has repeated one.";
    }
}
