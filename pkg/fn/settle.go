package fn

import "render.gitops.dev/render/internal/pipeline"

// SettleOptions say what Settle takes for the truth. The zero value takes the render itself.
type SettleOptions struct {
	// Live, if set, holds the StatefulSets that the cluster has, and may hold their PersistentVolumeClaims.
	Live *Input
	// Only limits Settle to these StatefulSets, each NAMESPACE/NAME.
	Only []string
	// Forget lists entries to drop, as render settle --forget does. Without Live or Only, nothing is then disarmed.
	Forget []string
	// ForgetOnlyGone spares the entries of StatefulSets that are still rendered, for a caller that settles many locks.
	ForgetOnlyGone bool
}

// Settlement is the outcome of Settle.
type Settlement struct {
	// Lock is what the lock file should hold now, or nil where there is no need for one.
	Lock []byte
	// Disarmed, Recorded and Forgotten hold the keys of entries that changed, are new, and are gone.
	Disarmed, Recorded, Forgotten []string
	Warnings                      Problems
}

// Settle records in the lock that the cluster has applied this render.
func Settle(in Input, opts Options, how SettleOptions) (*Settlement, error) {
	settings, err := opts.internal()
	if err != nil {
		return nil, err
	}
	truth := pipeline.SettleOptions{Only: how.Only, Forget: how.Forget, ForgetOnlyGone: how.ForgetOnlyGone}
	if how.Live != nil {
		truth.Live = pipeline.ReadLive(*how.Live.parse())
	}
	settled, problems := pipeline.Settle(in.parse(), settings, truth)
	if settled == nil {
		return nil, errorOf(problems)
	}
	return &Settlement{
		Lock:      settled.LockFile,
		Disarmed:  settled.Disarmed,
		Recorded:  settled.Recorded,
		Forgotten: settled.Forgotten,
		Warnings:  problemsOf(problems),
	}, nil
}
