package process

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

const (
	// flushWait is how long children have to finish their output after the program has
	// ended, as tee must in `exec > >(tee log)`.
	flushWait = 250 * time.Millisecond
	// drainWait bounds the wait for the end of output that an escaped child holds open.
	drainWait = 2 * time.Second
)

// Run runs a command, kills all that it started, and returns its exit code, which is 128
// plus the number of a signal that ended it. If ctx ends first, the error is its cause.
// The command's Stdout and Stderr must be set, to different writers.
func Run(ctx context.Context, command *exec.Cmd) (code int, _ error) {
	if ctx.Err() != nil {
		return 0, context.Cause(ctx)
	}
	var output pipes
	defer output.close()
	if err := errors.Join(output.insert(&command.Stdout), output.insert(&command.Stderr)); err != nil {
		return 0, err
	}
	kill, err := start(command)
	closeAll(output.writeEnds)
	if err != nil {
		return 0, err
	}
	kill = sync.OnceFunc(kill)
	defer context.AfterFunc(ctx, kill)()

	err = command.Wait()
	output.await(flushWait)
	kill()
	output.await(drainWait)
	switch {
	case ctx.Err() != nil:
		return 0, context.Cause(ctx)
	case command.ProcessState == nil:
		return 0, err
	}
	return exitCode(command.ProcessState), nil
}

// pipes copy a program's output. Unlike those of exec.Cmd, they let its end be told from
// the end of its output.
type pipes struct {
	readEnds, writeEnds []*os.File
	copying             sync.WaitGroup
}

// insert replaces a writer with a pipe that leads to it.
func (p *pipes) insert(stream *io.Writer) error {
	readEnd, writeEnd, err := os.Pipe()
	if err != nil {
		return err
	}
	destination := *stream
	*stream, p.readEnds, p.writeEnds = writeEnd, append(p.readEnds, readEnd), append(p.writeEnds, writeEnd)
	p.copying.Go(func() { _, _ = io.Copy(destination, readEnd) }) // it fails only when closed
	return nil
}

// await waits for the end of the output, but no longer than a limit.
func (p *pipes) await(limit time.Duration) {
	ctx, ended := context.WithTimeout(context.Background(), limit)
	go func() {
		p.copying.Wait()
		ended()
	}()
	<-ctx.Done()
}

func (p *pipes) close() {
	closeAll(p.writeEnds)
	closeAll(p.readEnds)
	p.copying.Wait()
}

func closeAll(files []*os.File) {
	for _, file := range files {
		file.Close()
	}
}
