using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Throng.Generated.Track;

namespace Throng.Tests
{
    internal static class RequestTests
    {
        public static void TheCodeAfterAnAwaitRunsInsideUpdateWithOrWithoutAContext()
        {
            using TrackClient client = Clients.Joined();
            foreach (SynchronizationContext? context in new[] { new GameThreadContext(), null })
            {
                SynchronizationContext.SetSynchronizationContext(context);
                Check.Equal(Environment.CurrentManagedThreadId, client.Await(SpawnTwiceAsync(client)));
            }
        }

        public static void ARefusalHasTheGamesReason()
        {
            using TrackClient client = Clients.Create();
            Check.Throws<RequestFailedException>(() => client.Await(client.SpawnAsync()), "has not joined");
            client.Join();
            var refusal = Check.Throws<RequestFailedException>(() => client.Await(client.DespawnAsync(crate: 0)));
            Check.Equal(("despawn", "no such crate"), (refusal.Request, refusal.Reason));
        }

        public static void AnEndingFailsEveryRequestBeforeItIsReported()
        {
            using TrackClient client = Clients.Joined();
            List<Task<IgnoreReply>> requests = Enumerable.Range(0, 63).Select(_ => client.IgnoreAsync()).ToList();
            _ = client.KickAsync();
            Task<SpawnReply> tooMany = client.SpawnAsync();
            Check.Contains("too much is waiting", tooMany.Exception!.InnerException!.Message);
            client.Ended += _ => Check.That(requests.All(request => request.Exception?.InnerException is RequestFailedException));
            Ending ending = client.UntilEnded();
            Check.Equal((EndCode.Kicked, "as asked", false), (ending.Code, ending.Text, ending.WillRetry));
            client.Join().SpawnCrate();
        }

        public static void ARequestWhoseFieldsCannotBeFilledIsNotSent()
        {
            using TrackClient client = Clients.Joined();
            Check.Throws<ArgumentOutOfRangeException>(() => client.DespawnAsync(-1), "The field crate of despawn takes a number from 0 to");
            Check.Throws<InvalidOperationException>(() => client.DespawnAsync(_ => client.SpawnAsync()), "being filled");
            Check.Throws<InvalidOperationException>(() => client.DespawnAsync(_ => client.Update()), "cannot be called");
            client.SpawnCrate();
            Check.Equal(1, client.All<CrateEntity>().Count);
            Check.Throws<ObjectDisposedException>(() => client.DespawnAsync(request =>
            {
                client.Dispose();
                request.Crate = 1;
            }));
        }

        private static async Task<int> SpawnTwiceAsync(TrackClient client)
        {
            SpawnReply first = await client.SpawnAsync();
            SpawnReply second = await client.SpawnAsync();
            Check.Throws<InvalidOperationException>(client.Update, "await of a request");
            Check.That(first.Crate != second.Crate, "each reply is a copy");
            return Environment.CurrentManagedThreadId;
        }

        /// <summary>Like an engine's context, which would run what is posted to it in a later frame.</summary>
        private sealed class GameThreadContext : SynchronizationContext
        {
            public override void Post(SendOrPostCallback callback, object? state) => Check.That(false, "a continuation was posted");
        }
    }
}
