/** No jump is left. */
public class PegGameOverState implements PegState {
    private final Pegs pegs;

    public PegGameOverState(Pegs pegs) {
        this.pegs = pegs;
    }

    @Override
    public void mouseClicked(int x, int y) {
        // TODO: start a new game, if an empty hole was clicked
    }
}
