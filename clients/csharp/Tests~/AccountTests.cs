using Throng.Generated.Track;

namespace Throng.Tests
{
    /// <summary>These use the accounts csharp1 and csharp2, so only one process may run them at a time.</summary>
    internal static class AccountTests
    {
        public static void EachClientGetsItsOwnAccountAndTheSameOneNextTime()
        {
            using TrackClient first = Join();
            using TrackClient second = Join();
            long firstPlayer = first.Me().Player;
            Check.Equal(("csharp1", "csharp2"), (first.DevelopmentAccount, second.DevelopmentAccount));
            Check.That(firstPlayer != second.Me().Player);

            long secondPlayer = second.Me().Player;
            first.Dispose();
            second.Leave();
            second.UntilEnded();
            Check.Equal(secondPlayer, second.Join().Me().Player);

            using TrackClient third = Join();
            Check.Equal(("csharp1", firstPlayer), (third.DevelopmentAccount, third.Me().Player));
            second.SpawnCrate();
        }

        private static TrackClient Join() => new TrackClient { TokenUrl = Program.Setting("track") }.Join();
    }
}
