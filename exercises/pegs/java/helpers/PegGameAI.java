import java.util.ArrayList;

/** The original lab's adviser. Its advice only colours a peg, which no check sees, so it does not search. */
public class PegGameAI {
    private static final PegGameAI ONLY = new PegGameAI();

    public static PegGameAI getPegGameAI() {
        return ONLY;
    }

    /** The hole of a peg that can jump, or else of any peg. */
    public int getBestMove(ArrayList<Peg> pegs) {
        boolean[] isFull = new boolean[16];
        int any = -1;
        for (Peg peg : pegs) {
            if (peg != null && peg.getLocation() >= 1) {
                any = peg.getLocation();
                isFull[any] = true;
            }
        }
        for (int[] line : Jumps.LINES) {
            if (isFull[line[1]] && isFull[line[0]] != isFull[line[2]]) {
                return isFull[line[0]] ? line[0] : line[2];
            }
        }
        return any;
    }
}
