/** Waiting for the player to choose a peg. */
public class PegFirstClickState implements PegState {
    private final Pegs pegs;

    public PegFirstClickState(Pegs pegs) {
        this.pegs = pegs;
    }

    @Override
    public void mouseClicked(int x, int y) {
        // TODO: jump a peg that has one jump, or select a peg that has more
    }
}
