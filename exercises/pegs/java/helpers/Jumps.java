import java.util.ArrayList;

/** The original lab's table of jumps. It gives only those that are valid now. */
public class Jumps {
    /** The board's rows of three holes. Each can be jumped either way. */
    static final int[][] LINES = {
        {1, 2, 4}, {1, 3, 6}, {2, 4, 7}, {2, 5, 9}, {3, 5, 8}, {3, 6, 10}, {4, 5, 6}, {4, 7, 11}, {4, 8, 13},
        {5, 8, 12}, {5, 9, 14}, {6, 9, 13}, {6, 10, 15}, {7, 8, 9}, {8, 9, 10}, {11, 12, 13}, {12, 13, 14}, {13, 14, 15},
    };

    private final Pegs pegs;

    public Jumps(Pegs pegs) {
        this.pegs = pegs;
    }

    public ArrayList<Jump> getValidJumps() {
        ArrayList<Jump> valid = new ArrayList<>();
        for (int start = 1; start <= 15; start++) {
            valid.addAll(getJumps(start));
        }
        return valid;
    }

    public ArrayList<Jump> getJumps(int start) {
        ArrayList<Jump> valid = new ArrayList<>();
        for (int[] line : LINES) {
            if (line[0] == start || line[2] == start) {
                Jump jump = new Jump(start, line[1], line[0] + line[2] - start);
                if (jump.isValidJump(pegs)) {
                    valid.add(jump);
                }
            }
        }
        return valid;
    }

    /** Null if there is no such jump. */
    public Jump getJumps(int start, int end) {
        for (Jump jump : getJumps(start)) {
            if (jump.getEnd() == end) {
                return jump;
            }
        }
        return null;
    }
}
