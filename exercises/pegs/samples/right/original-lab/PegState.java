public interface PegState {
    void mouseClicked(int x, int y);
}
