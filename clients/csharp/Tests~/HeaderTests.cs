using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;

namespace Throng.Tests
{
    /// <summary>Compares the package's imports, structs and constants with the text of throng.h.</summary>
    internal static class HeaderTests
    {
        private static readonly string s_header = Regex.Replace(File.ReadAllText(Program.Setting("header")), @"(?s)/\*.*?\*/", "");

        private static readonly Dictionary<string, string> s_structs = new Dictionary<string, string>
        {
            ["throng_event"] = "Interop.NativeEvent",
            ["throng_entity"] = "Interop.NativeEntity",
            ["throng_pose"] = "ThrongPose",
            ["throng_orientation"] = "ThrongOrientation",
            ["throng_step"] = "Interop.NativeStep",
            ["throng_declaration"] = "Interop.NativeDeclaration",
            ["throng_field"] = "Interop.NativeField",
        };

        public static void EachImportHasTheHeadersSignature()
        {
            foreach (MethodInfo import in AssemblyTests.Imports)
            {
                Match function = Regex.Match(s_header, $@"THRONG_API ([^(;]*?){import.Name}\(([^)]*)\);");
                Check.That(function.Success, import.Name + " is not in the header");
                IEnumerable<string> parameters = function.Groups[2].Value.Split(',').Where(each => each != "void")
                    .Select(each => Regex.Replace(each, @"\w+$", ""));
                Check.Items(
                    parameters.Prepend(function.Groups[1].Value).Select(Plain).Prepend(import.Name),
                    import.GetParameters().Select(each => each.ParameterType).Prepend(import.ReturnType).Select(InC).Prepend(import.Name));
                Check.Equal(CallingConvention.Cdecl, import.GetCustomAttribute<DllImportAttribute>()!.CallingConvention);
            }
        }

        public static void EachFunctionIsImportedOrHasItsWorkDoneAnotherWay()
        {
            var imported = AssemblyTests.Imports.Select(import => import.Name).ToHashSet();
            Check.Items(
                new[] { "entity_at", "field_at", "layout_find", "layout_of", "mark_jump", "predict_entity_with", "predict_with", "schema_find" },
                Regex.Matches(s_header, @"THRONG_API [^(;#]*?(throng_\w+)\(").Select(match => match.Groups[1].Value)
                    .Where(name => !imported.Contains(name) && !imported.Contains(name + "_at"))
                    .Select(name => name.Substring("throng_".Length))
                    .OrderBy(name => name, StringComparer.Ordinal));
        }

        /// <summary>The header's structs have no padding, so each member follows the last.</summary>
        public static void EachStructHasTheHeadersMembersAtTheirOffsets()
        {
            foreach (Match declared in Regex.Matches(s_header, @"typedef struct (\w+) \{([^}]*)\}"))
            {
                Type type = PackageType(s_structs[declared.Groups[1].Value]);
                var expected = new List<string>();
                int offset = 0;
                foreach (Match line in Regex.Matches(declared.Groups[2].Value, @"([\w ]+?[ *]+)(\w+(, \w+)*);"))
                {
                    string memberType = Plain(line.Groups[1].Value);
                    foreach (string name in line.Groups[2].Value.Split(", "))
                    {
                        expected.Add($"{memberType} {Pascal(name)} at {offset}");
                        offset += SizeOf(memberType);
                    }
                }
                Check.Items(expected, type.GetFields().Select(field => $"{InC(field.FieldType)} {field.Name} at {Marshal.OffsetOf(type, field.Name)}"));
                Check.Equal(offset, Marshal.SizeOf(type));
            }
        }

        public static void EachConstantHasTheHeadersValue()
        {
            var groups = new[]
            {
                ("ERROR", "Interop.NativeError"), ("OPTION", "Interop.NativeOption"), ("PREDICT", "Interop.NativePredict"),
                ("EVENT", "Interop.NativeEventKind"), ("END", "EndCode"), ("TRANSPORT", "TransportKind"), ("LEAVE", "LeaveReason"),
                ("GAUGE", "Gauge"), ("CHANNEL", "Channels"), ("ROLE", "EntityRole"), ("POSE", "PoseKind"), ("TIMELINE", "Timeline"),
                ("FIELD", "FieldKind"), ("SECTION", "SchemaSection"), ("TRAIT", "EntityTraits"),
            };
            foreach ((string prefix, string type) in groups)
            {
                Check.Items(
                    Regex.Matches(s_header, $@"THRONG_{prefix}_(\w+) = (-?\d+)").Select(match => $"{Pascal(match.Groups[1].Value)} {match.Groups[2]}"),
                    PackageType(type).GetFields().Where(field => field.IsLiteral && field.Name != "None").Select(field => $"{field.Name} {field.GetRawConstantValue()}"));
            }
            object? version = PackageType("Interop.NativeClient").GetField("VersionMin", AssemblyTests.Declared)!.GetRawConstantValue();
            Check.Contains($"#define THRONG_VERSION {version}\n", s_header);
        }

        private static Type PackageType(string name) => typeof(ThrongClient).Assembly.GetType("Throng." + name, throwOnError: true)!;

        private static string Pascal(string name) =>
            string.Concat(name.Split('_').Select(word => char.ToUpperInvariant(word[0]) + word.Substring(1).ToLowerInvariant()));

        private static int SizeOf(string type) =>
            type == "int32_t" ? 4 : s_structs.TryGetValue(type, out string? name) ? Marshal.SizeOf(PackageType(name)) : 8;

        private static string Plain(string type) => Regex.Replace(
            Regex.Replace(type, @"const|\s", "").Replace("char", "uint8_t"), @"throng_(client|values|layout)\*", "handle");

        private static string InC(Type type) =>
            type.IsPointer ? InC(type.GetElementType()!) + "*"
            : type == typeof(IntPtr) || type.IsSubclassOf(typeof(SafeHandle)) ? "handle"
            : type == typeof(void) ? "void"
            : Type.GetTypeCode(type) switch
            {
                TypeCode.Byte => "uint8_t",
                TypeCode.Int32 => "int32_t",
                TypeCode.Int64 => "int64_t",
                TypeCode.Double => "double",
                _ => s_structs.Single(pair => PackageType(pair.Value) == type).Key,
            };
    }
}
