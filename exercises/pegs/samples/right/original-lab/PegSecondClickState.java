public class PegSecondClickState implements PegState {
    private Pegs pegs;

    public PegSecondClickState(Pegs pegs) {
        this.pegs = pegs;
    }

    public void mouseClicked(int x, int y) {
        Jump jump = pegs.getJump(pegs.chosen, pegs.findSelectedSlot(x, y));
        if (jump != null && jump.jump(pegs)) pegs.incrementTurn();
    }
}
