/** A peg with several jumps has been chosen. Waiting for the player to say where it lands. */
public class PegSecondClickState implements PegState {
    private final Pegs pegs;
    private final int selected;

    public PegSecondClickState(Pegs pegs, int selected) {
        this.pegs = pegs;
        this.selected = selected;
    }

    @Override
    public void mouseClicked(int x, int y) {
        // TODO: jump the selected peg, if it can land in the hole that was clicked
    }
}
