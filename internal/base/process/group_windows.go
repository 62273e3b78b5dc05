package process

import (
	"cmp"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

func exitOf(state *os.ProcessState) Exit { return Exit{Code: state.ExitCode()} }

// startGroup puts the process in a job object, which Windows kills when the
// last handle to it closes: on Kill, or when this process ends.
func startGroup(cmd *exec.Cmd, _ token, memory uint64, launch func() error) (kill func(), err error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if memory > 0 {
		limits.BasicLimitInformation.LimitFlags |= windows.JOB_OBJECT_LIMIT_PROCESS_MEMORY
		limits.ProcessMemoryLimit = uintptr(memory)
	}
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		detach(cmd)
		err = launch()
	}
	if err != nil {
		_ = windows.CloseHandle(job)
		return nil, err
	}
	// Joining fails for a process that has ended already.
	_ = cmd.Process.WithHandle(func(handle uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	return func() {
		_ = cmd.Process.Kill()
		_ = windows.CloseHandle(job)
	}, nil
}

// killGroup does nothing here, because job objects die with their owner.
func killGroup(int) {}

func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = cmp.Or(cmd.SysProcAttr, &syscall.SysProcAttr{})
	// A command that has chosen its flags keeps our console.
	if cmd.SysProcAttr.CreationFlags == 0 {
		cmd.SysProcAttr.CreationFlags = windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW
	}
}

// Shell returns a command that has the system's shell run a line.
func Shell(line string) *exec.Cmd {
	cmd := exec.Command("cmd")
	// cmd.exe does not undo the quoting that Go would give an argument.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /D /S /C "` + line + `"`}
	return cmd
}
