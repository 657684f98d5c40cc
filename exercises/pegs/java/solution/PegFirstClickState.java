import java.util.ArrayList;

/** Waiting for the player to choose a peg. */
public class PegFirstClickState implements PegState {
    private final Pegs pegs;

    public PegFirstClickState(Pegs pegs) {
        this.pegs = pegs;
    }

    @Override
    public void mouseClicked(int x, int y) {
        int peg = pegs.findSelectedPeg(x, y);
        if (peg == -1) {
            return;
        }
        ArrayList<Integer> landings = pegs.getPossibleJumps(peg);
        if (landings.size() == 1) {
            pegs.jump(peg, landings.get(0));
            if (!pegs.hasJumps()) {
                pegs.setState(new PegGameOverState(pegs));
            }
        } else if (landings.size() > 1) {
            pegs.setState(new PegSecondClickState(pegs, peg));
        }
    }
}
