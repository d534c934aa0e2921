using System;
using System.Collections.Generic;
using Throng.Generated.Track;

namespace Throng.Tests
{
    internal static class PredictionTests
    {
        public static void AnInputMovesTheAvatarAndItsFieldsAtOnceAndTheServerAgrees()
        {
            using TrackClient client = CreateWithManualInputs();
            RunnerEntity me = client.Me();
            var numbers = new List<long>();
            client.Predictor = (step, input) =>
            {
                Check.Equal(1 / client.GetGauge(Gauge.TickRate), step.Seconds);
                if (!step.IsReplay)
                {
                    numbers.Add(step.Number);
                }
                Clients.Predict(step, input);
            };
            client.Input.Runs = true;
            Check.Items(new long[] { 1, 2 }, new[] { client.SendInput(), client.SendInput() });
            Check.Equal((0.25, 99_998L, 100_000L), (me.GetPose(PoseKind.Predicted).X, me.Predicted.Stamina, me.Stamina));

            long confirmed = 0;
            client.Reconciled += (tick, number) => confirmed = number;
            client.Until(() => confirmed == 2 && me.Stamina == 99_998);
            Check.Equal((0.25, 0.25, 99_998L), (me.GetPose(PoseKind.Predicted).X, me.GetPose(PoseKind.Latest).X, me.Predicted.Stamina));
            Check.Items(new long[] { 1, 2 }, numbers);
        }

        public static void AJumpIsNotDrawnOnTheWayAndAnOrientationSetsTheHeading()
        {
            using TrackClient client = CreateWithManualInputs();
            client.Predictor = (step, input) =>
            {
                step.Body.X = 3;
                step.Orientation = new ThrongOrientation { W = 1 };
                step.MarkJump();
            };
            client.SendInput();
            Check.Near(3, client.Me().Pose.X);
            Check.Near(0, client.Me().GetPose(PoseKind.Predicted).Heading);
        }

        public static void AStepThatThrowsMovesNothing()
        {
            using TrackClient client = CreateWithManualInputs();
            RunnerEntity me = client.Me();
            bool isFaulty = true;
            client.Predictor = (step, input) =>
            {
                Clients.Predict(step, input);
                if (isFaulty)
                {
                    throw new DivideByZeroException();
                }
            };
            client.Input.Runs = true;
            Check.Throws<DivideByZeroException>(() => client.SendInput());
            Check.Equal((0.0, 100_000L), (me.GetPose(PoseKind.Predicted).X, me.Predicted.Stamina));
            isFaulty = false;
            client.SendInput();
            client.Until(() => me.Stamina == 99_998 && me.GetPose(PoseKind.Predicted).X == 0.25);
        }

        public static void APredictorCannotDisturbItsOwnStepOrKeepItsValues()
        {
            using TrackClient client = CreateWithManualInputs();
            TrackInput keptInput = default;
            RunnerFields keptFields = default;
            client.Predictor = (step, input) =>
            {
                Check.Throws<InvalidOperationException>(client.Update, "predictor");
                Check.Throws<InvalidOperationException>(() => client.SendInput(), "predictor");
                Check.Throws<InvalidOperationException>(() => client.Predictor = null, "predictor");
                Check.Throws<InvalidOperationException>(() => input.Runs = true, "read-only");
                Check.Throws<InvalidOperationException>(() => CrateFields.Of(step), "not of the type crate");
                (keptInput, keptFields) = (input, RunnerFields.Of(step));
            };
            client.SendInput();
            Check.Throws<InvalidOperationException>(() => _ = keptInput.Runs, "only in the predictor");
            Check.Throws<InvalidOperationException>(() => keptFields.Stamina = 1, "only in the predictor");

            client.Predictor = null;
            client.PredictsFields = false;
            Check.Throws<InvalidOperationException>(() => client.Predictor = Clients.Predict, "Set PredictsFields");
        }

        private static TrackClient CreateWithManualInputs()
        {
            TrackClient client = Clients.Create();
            client.SendsInputs = false;
            client.PredictsFields = true;
            client.Join().Until(client.IsInputDue);
            return client;
        }
    }
}
