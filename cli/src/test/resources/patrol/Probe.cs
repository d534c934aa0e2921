using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net;
using System.Text;
using System.Threading;
using System.Threading.Tasks;
using Throng;
using Throng.Generated.Patrol;

/// <summary>
/// Plays the patrol game, and prints its view in the form that PatrolView.java reads. Fields come from a copy that only
/// the reports of changed fields keep up to date. Its arguments are its name, the login's URL, and a relay's port or 0.
/// </summary>
internal sealed class Probe : PatrolClient
{
    private const double Speed = 8;
    private const int FramesPerRequest = 8;

    private readonly Dictionary<long, string[]> _copies = new Dictionary<long, string[]>();
    private int _chimeCount;
    private string _chimeLabel = "";
    private int _replyCount;
    private string _receipt = "";
    private string _failure = "";

    private Probe()
    {
        Predictor = Walk;
        InputDue += Steer;
        EntityEntered += OnEntered;
        EntityUpdated += OnUpdated;
        EntityLeft += OnLeft;
        Chime += OnChime;
        Crossed += () => Console.WriteLine("crossed");
        Ended += ending => Console.WriteLine($"ended: {ending.Text}");
    }

    private static void Main(string[] arguments)
    {
        Console.SetOut(new StreamWriter(Console.OpenStandardOutput(), new UTF8Encoding(false)) { AutoFlush = true });
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        int relayPort = int.Parse(arguments[2]);
        using var probe = new Probe
        {
            TokenUrl = arguments[1],
            Via = relayPort == 0 ? null : new IPEndPoint(IPAddress.Loopback, relayPort),
            Timeline = arguments[0] == "MONO" ? Timeline.Interpolated : Timeline.Extrapolated,
            Retries = 0,
        };
        probe.Play(arguments[0]);
    }

    private void Play(string caller)
    {
        Connect();
        Task request = Task.CompletedTask;
        for (int frame = 0; State != ClientState.Idle; frame++)
        {
            Update();
            if (frame % FramesPerRequest == 0 && IsJoined && request.IsCompleted)
            {
                request.GetAwaiter().GetResult();
                request = Stow(caller);
                if (Avatar is WalkerEntity { Rests: true } walker) PrintView(walker);
            }
            Thread.Sleep(33);
        }
    }

    private static void Walk(PredictionStep step, PatrolInput input)
    {
        double speed = input.Walks ? Speed : 0;
        step.Body.VelocityX = speed * Math.Cos(input.Course);
        step.Body.VelocityY = speed * Math.Sin(input.Course);
        step.Body.X += step.Body.VelocityX * step.Seconds;
        step.Body.Y += step.Body.VelocityY * step.Seconds;
        if (input.Walks) step.Body.Heading = input.Course;
    }

    private void Steer(PatrolInput input)
    {
        if (Avatar is not WalkerEntity walker) return;
        input.Walks = !walker.Rests;
        input.Course = walker.Pose.HeadingTo(new ThrongPose { X = walker.GoalX, Y = walker.GoalY });
    }

    private async Task Stow(string caller)
    {
        try
        {
            StowReply reply = await StowAsync(request =>
            {
                request.Caller = caller;
                request.Payload.Set(new byte[] { 0x00, 0xff, 0x80 });
                foreach ((int item, string note) in new[] { (-7, "naïve"), (1000, "🦊") })
                {
                    StowRequestBagRow row = request.Bag.Add();
                    row.Item = item;
                    row.Note = note;
                }
            });
            _replyCount++;
            _receipt = reply.Receipt;
        }
        catch (RequestFailedException failure)
        {
            _failure = failure.Reason;
        }
    }

    private void OnEntered(ThrongEntity entity)
    {
        Console.WriteLine($"entered {entity.Id}");
        _copies[entity.Id] = FieldsOf(entity).Select(field => field.Text).ToArray();
    }

    private void OnUpdated(ThrongEntity entity)
    {
        string[] copy = _copies[entity.Id];
        (string Text, bool HasChanged)[] fields = FieldsOf(entity);
        foreach (int i in Enumerable.Range(0, copy.Length).Where(i => fields[i].HasChanged))
        {
            if (copy[i] == fields[i].Text) Console.WriteLine($"ERROR: {copy[i]} of {entity} has not changed");
            copy[i] = fields[i].Text;
        }
    }

    private static void OnLeft(ThrongEntity entity, LeaveReason reason)
    {
        if (reason == LeaveReason.Despawned) Console.WriteLine($"despawned {entity.Id}");
    }

    private void OnChime(ChimeEvent chime)
    {
        _chimeLabel = chime.Label;
        if (chime.Serial != ++_chimeCount) Console.WriteLine($"ERROR: chime {chime.Serial} came in place of {_chimeCount}");
    }

    private void PrintView(WalkerEntity avatar)
    {
        var view = new StringBuilder("view begins\n");
        foreach (ThrongEntity entity in Entities)
        {
            view.Append($"entity {entity.Id}{PoseOf(entity)}: {entity.Type.Name} {string.Join(" ", _copies[entity.Id])}\n");
        }
        view.Append($"avatar: {avatar.Id}\nchimes: {_chimeCount} {_chimeLabel}\n");
        Console.WriteLine(view.Append($"replies: {_replyCount} {_receipt}\nfailure: {_failure}\nview ends"));
    }

    private static string PoseOf(ThrongEntity entity)
    {
        ThrongPose pose = entity.Pose;
        ThrongOrientation q = entity.Orientation;
        double[] numbers =
        {
            pose.X, pose.Y, pose.Z,
            1 - 2 * (q.Y * q.Y + q.Z * q.Z), 2 * (q.X * q.Y + q.W * q.Z), 2 * (q.X * q.Z - q.W * q.Y),
            2 * (q.X * q.Z + q.W * q.Y), 2 * (q.Y * q.Z - q.W * q.X), 1 - 2 * (q.X * q.X + q.Y * q.Y),
        };
        return string.Concat(numbers.Select(number => $" {number:F4}"));
    }

    private static (string Text, bool HasChanged)[] FieldsOf(ThrongEntity entity) => entity switch
    {
        WalkerEntity walker => new[]
        {
            ($"caller={walker.Caller}", walker.HasChanged(WalkerField.Caller)),
            ($"goal_x={walker.GoalX:F4}", walker.HasChanged(WalkerField.GoalX)),
            ($"goal_y={walker.GoalY:F4}", walker.HasChanged(WalkerField.GoalY)),
            ($"rests={Bit(walker.Rests)}", walker.HasChanged(WalkerField.Rests)),
            ("bag=" + string.Concat(walker.Bag.Select(row => $"{row.Item},{row.Note};")), walker.HasChanged(WalkerField.Bag)),
        },
        DroneEntity drone => new[]
        {
            ($"mileage={drone.Mileage}", drone.HasChanged(DroneField.Mileage)),
            ($"charge={drone.Charge:F4}", drone.HasChanged(DroneField.Charge)),
            ($"lit={Bit(drone.Lit)}", drone.HasChanged(DroneField.Lit)),
            ($"bearing={drone.Bearing:F4}", drone.HasChanged(DroneField.Bearing)),
            ($"label={drone.Label}", drone.HasChanged(DroneField.Label)),
            ("codes=" + string.Concat(drone.Codes.Select(code => $"{code};")), drone.HasChanged(DroneField.Codes)),
            ("payload=" + string.Concat(drone.Payload.ToArray().Select(each => $"{each:x2}")), drone.HasChanged(DroneField.Payload)),
            ("cargo=" + string.Concat(drone.Cargo.Select(TextOf)), drone.HasChanged(DroneField.Cargo)),
        },
        SparkEntity spark => new[] { ($"serial={spark.Serial}", spark.HasChanged(SparkField.Serial)) },
        _ => throw new InvalidOperationException($"{entity} has no generated class"),
    };

    private static string TextOf(DroneCargoRow row) => $"{row.Item},{row.Weight:F4},{Bit(row.Fragile)},{row.Tilt:F4},{row.Note};";

    private static int Bit(bool flag) => flag ? 1 : 0;
}
