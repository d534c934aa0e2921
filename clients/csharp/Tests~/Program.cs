using System;
using System.Diagnostics;
using System.Linq;
using System.Reflection;

namespace Throng.Tests
{
    /// <summary>
    /// Runs each public static method of the test classes that the first argument lists. The other arguments are settings,
    /// as name=value. CSharpIT compiles this with the generated clients, and starts the servers.
    /// </summary>
    internal static class Program
    {
        private static string[] s_arguments = Array.Empty<string>();

        internal static string Setting(string name) =>
            s_arguments.Single(each => each.StartsWith(name + "=", StringComparison.Ordinal)).Substring(name.Length + 1);

        private static int Main(string[] arguments)
        {
            s_arguments = arguments;
            MethodInfo[] tests = arguments[0].Split(',')
                .Select(name => Type.GetType("Throng.Tests." + name, throwOnError: true)!)
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
                .ToArray();
            int passedCount = tests.Count(Passes);
            Console.WriteLine($"{passedCount} of {tests.Length} passed");
            return passedCount == tests.Length && passedCount > 0 ? 0 : 1;
        }

        private static bool Passes(MethodInfo test)
        {
            var watch = Stopwatch.StartNew();
            try
            {
                test.Invoke(null, null);
                Console.WriteLine($"ok {test.DeclaringType!.Name}.{test.Name} {watch.ElapsedMilliseconds} ms");
                return true;
            }
            catch (TargetInvocationException failure)
            {
                Console.WriteLine($"FAILED {test.DeclaringType!.Name}.{test.Name}: {failure.InnerException}");
                return false;
            }
        }
    }
}
