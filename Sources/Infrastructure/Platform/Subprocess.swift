#if os(Linux)
    import Foundation

    /// Runs another program directly, without a shell. Foundation's `Process` is not used, because it would add the 44
    /// MB of the ICU library to the binary.
    enum Subprocess {
        /// Returns the program's standard output, or nil if the program failed. A program that runs longer than `limit`
        /// is killed. `input` must be short, because it is written to a socket buffer before the program starts.
        static func output(of command: [String], input: Data, environment: [String: String], within limit: Duration)
            -> Data?
        {
            var ends: [Int32] = [-1, -1]
            guard socketpair(AF_UNIX, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0, &ends) == 0 else {
                return nil
            }
            defer { close(ends[0]) }
            send(ends[0], [UInt8](input), input.count, Int32(MSG_DONTWAIT))
            shutdown(ends[0], Int32(SHUT_WR))
            let child = spawn(command, environment: environment, talkingOn: ends[1])
            close(ends[1])
            guard let child else { return nil }

            let deadline = ContinuousClock.now + limit
            var output = Data()
            var buffer = [UInt8](repeating: 0, count: 4_096)
            var watched = pollfd(fd: ends[0], events: Int16(POLLIN), revents: 0)
            while true {
                let ready = poll(&watched, 1, Int32(max(0, (deadline - .now).milliseconds)))
                if ready < 0 { continue }
                if ready == 0 { kill(child, SIGKILL) }
                guard ready > 0, case let count = read(ends[0], &buffer, buffer.count), count > 0 else { break }
                output += buffer[..<count]
            }
            var status: Int32 = 1
            while waitpid(child, &status, 0) < 0, errno == EINTR {}
            return status == 0 ? output : nil
        }

        private static func spawn(_ command: [String], environment: [String: String], talkingOn descriptor: Int32)
            -> pid_t?
        {
            var actions = posix_spawn_file_actions_t()
            posix_spawn_file_actions_init(&actions)
            defer { posix_spawn_file_actions_destroy(&actions) }
            posix_spawn_file_actions_adddup2(&actions, descriptor, STDIN_FILENO)
            posix_spawn_file_actions_adddup2(&actions, descriptor, STDOUT_FILENO)
            posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0)
            let arguments = command.map { strdup($0) }
            let variables = environment.map { strdup("\($0)=\($1)") }
            defer { for text in arguments + variables { free(text) } }
            var child: pid_t = 0
            return posix_spawn(&child, command[0], &actions, nil, arguments + [nil], variables + [nil]) == 0
                ? child : nil
        }
    }
#endif
