package screen

import tea "charm.land/bubbletea/v2"

// ListChanged is what a list tells the user of a key whose verdict is RowReplaced.
const ListChanged = "the list changed just then, so that key was ignored"

// ScrolledTop returns the first row to show of so many, in a window of some height. It stays as near to
// the present one as it can while the focused row is in view and no line of the window is wasted.
func ScrolledTop(present, focused, count, height int) int {
	latest := min(focused, count-height)
	earliest := focused - max(height, 1) + 1
	return max(min(present, latest), earliest, 0)
}

// WheelStep returns by how many rows a turn of the wheel moves down, which is 0 for a turn to the side.
func WheelStep(wheel tea.MouseWheelMsg) int {
	if wheel.Button == tea.MouseWheelUp {
		return -1
	}
	if wheel.Button == tea.MouseWheelDown {
		return 1
	}
	return 0
}
