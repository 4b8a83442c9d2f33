/** Returns a function that returns the milliseconds of CPU time that this thread has used since this call. */
export function startCpuTimer(): () => number {
  const initialUsage = process.threadCpuUsage();
  return () => {
    const { user, system } = process.threadCpuUsage(initialUsage);
    return (user + system) / 1000;
  };
}
