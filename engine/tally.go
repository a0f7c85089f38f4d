package engine

// Tally is how far a step has got that runs other steps many times.
type Tally struct {
	Step string `json:"step"`
}

// Activity is the line that shows what a run is doing, such as "Each document — 3 of 10",
// and the step that it is about. Both are empty while the run only waits for people.
// Labels come from the run's own data, and are left out unless they are asked for.
func (r *Run) Activity(_ bool) (line, step string) {
	wait := r.FindWait(func(w *Wait) bool { return !w.IsPause() })
	if wait == nil {
		return "", ""
	}
	return r.Label(wait.Step) + "…", wait.Step
}
