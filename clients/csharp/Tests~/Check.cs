using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;

namespace Throng.Tests
{
    /// <summary>Assertions, since the tests use no package.</summary>
    internal static class Check
    {
        internal static void That(bool condition, string what = "", [CallerLineNumber] int line = 0)
        {
            if (!condition)
            {
                throw new CheckFailedException($"line {line}: {what}");
            }
        }

        internal static void Equal<T>(T expected, T actual, [CallerLineNumber] int line = 0) =>
            That(EqualityComparer<T>.Default.Equals(expected, actual), $"expected {expected}, but got {actual}", line);

        internal static void Near(double expected, double actual, double error = 0.001, [CallerLineNumber] int line = 0) =>
            That(Math.Abs(expected - actual) <= error, $"expected {expected}, but got {actual}", line);

        internal static void Items<T>(IEnumerable<T> expected, IEnumerable<T> actual, [CallerLineNumber] int line = 0) =>
            That(expected.SequenceEqual(actual), $"expected [{string.Join(", ", expected)}], but got [{string.Join(", ", actual)}]", line);

        internal static void Contains(string part, string text, [CallerLineNumber] int line = 0) =>
            That(text.Contains(part), $"expected \"{part}\" in \"{text}\"", line);

        internal static T Throws<T>(Action action, string part = "", [CallerLineNumber] int line = 0)
            where T : Exception
        {
            try
            {
                action();
            }
            catch (T thrown)
            {
                Contains(part, thrown.Message, line);
                return thrown;
            }
            throw new CheckFailedException($"line {line}: expected {typeof(T).Name}");
        }

        private sealed class CheckFailedException : Exception
        {
            internal CheckFailedException(string message)
                : base(message)
            {
            }
        }
    }
}
