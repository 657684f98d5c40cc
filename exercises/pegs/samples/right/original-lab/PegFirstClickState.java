public class PegFirstClickState implements PegState {
    private Pegs pegs;

    public PegFirstClickState(Pegs pegs) {
        this.pegs = pegs;
    }

    public void mouseClicked(int x, int y) {
        int peg = pegs.findSelectedPeg(x, y);
        int ways = pegs.getPossibleJumps(peg).size();
        if (ways == 1) {
            pegs.getPossibleJumps(peg).get(0).jump(pegs);
            pegs.incrementTurn();
        } else if (ways > 1) {
            pegs.chosen = peg;
            pegs.waitForSecond();
        }
    }
}
