// One file for each class, a renamed state field, and a move method that the states share through Pegs.
import java.util.List;

class PegFirstClickState implements PegState {
    private final Pegs pegs;

    PegFirstClickState(Pegs pegs) {
        this.pegs = pegs;
    }

    public void mouseClicked(int x, int y) {
        int peg = pegs.findSelectedPeg(x, y);
        if (peg == -1) return;
        List<Integer> landings = pegs.getPossibleJumps(peg);
        if (landings.size() == 1) {
            pegs.move(peg, landings.get(0));
        } else if (landings.size() > 1) {
            pegs.setState(new PegSecondClickState(pegs, peg));
        }
    }
}
