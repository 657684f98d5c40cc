/** The original lab's peg, without its picture. */
public class Peg {
    private static final int[] X = {266, 220, 313, 178, 266, 359, 127, 220, 313, 407, 90, 178, 266, 359, 444};
    private static final int[] Y = {86, 162, 162, 235, 235, 235, 313, 313, 313, 313, 387, 387, 387, 387, 387};
    private static final int REACH = 10;

    private final int slot;
    private int location;

    public Peg(int hole) {
        slot = hole;
        location = hole;
    }

    /** Its hole, or -1 if it is off the board. */
    public int getLocation() {
        return location;
    }

    public void setLocation(int hole) {
        location = hole;
    }

    public boolean isPegClicked(int x, int y) {
        return isClicked(location, x, y);
    }

    /** Whether the click is on the hole that this peg was made for. */
    public boolean isSlotClicked(int x, int y) {
        return isClicked(slot, x, y);
    }

    public void setImage(int image) {}

    public void draw(java.awt.Graphics graphics) {}

    private static boolean isClicked(int hole, int x, int y) {
        return hole >= 1 && hole <= 15 && Math.abs(x - X[hole - 1]) <= REACH && Math.abs(y - Y[hole - 1]) <= REACH;
    }
}
