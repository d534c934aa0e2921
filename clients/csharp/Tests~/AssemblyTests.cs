using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;

namespace Throng.Tests
{
    /// <summary>Looks in the package's metadata for what Unity's manual says that IL2CPP or Unity's compiler cannot do.</summary>
    internal static class AssemblyTests
    {
        internal const BindingFlags Declared =
            BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static | BindingFlags.Instance | BindingFlags.DeclaredOnly;

        private static readonly Regex s_forbidden = new Regex(
            @"^(System\.Reflection\.(?!\w+Attribute$)|System\.Linq\.Expressions|System\.Dynamic|Microsoft\.CSharp|System\.Activator"
            + @"|System\.Diagnostics\.Process|System\.Runtime\.Serialization|System\.Runtime\.InteropServices\.Marshal$)"
            + "|CallSite|UnmanagedFunctionPointer|IsExternalInit|ModuleInitializer|SkipLocalsInit|PreserveBaseOverrides");

        internal static IEnumerable<MethodInfo> Imports => typeof(ThrongClient).Assembly.GetTypes()
            .SelectMany(type => type.GetMethods(Declared))
            .Where(method => method.Attributes.HasFlag(MethodAttributes.PinvokeImpl));

        public static void ThePackageNeedsOnlyNetStandard() =>
            Check.Items(new[] { "netstandard" }, typeof(ThrongClient).Assembly.GetReferencedAssemblies().Select(name => name.Name));

        public static void ThePackageUsesNothingThatIl2CppForbids()
        {
            Check.Items(Array.Empty<string>(), FaultsIn(typeof(ThrongClient).Assembly));
            // This program has such faults, so the search is known to find them.
            List<string> own = FaultsIn(typeof(AssemblyTests).Assembly).ToList();
            Check.That(own.Contains("System.Reflection.MethodInfo") && own.Contains("a filter in " + nameof(TypeReferences)));
        }

        /// <summary>So native code is given no delegate, and no call needs a marshaller but that of SafeHandle.</summary>
        public static void ImportsTakeOnlyNumbersAndPointers()
        {
            foreach (MethodInfo import in Imports)
            {
                IEnumerable<Type> types = import.GetParameters().Select(each => each.ParameterType).Append(import.ReturnType);
                Check.That(types.All(type => type.IsPrimitive || type.IsPointer || type == typeof(void) || type.IsSubclassOf(typeof(SafeHandle))), import.Name);
            }
            Check.That(Imports.Count() > 40);
        }

        private static IEnumerable<string> FaultsIn(Assembly assembly)
        {
            IEnumerable<string> types = TypeReferences(assembly.ManifestModule).Concat(assembly.GetTypes())
                .Select(type => type.FullName!)
                .Where(name => s_forbidden.IsMatch(name));
            MethodInfo[] methods = assembly.GetTypes().SelectMany(type => type.GetMethods(Declared)).ToArray();
            IEnumerable<string> filters = methods
                .Where(method => method.GetMethodBody()?.ExceptionHandlingClauses.Any(clause => clause.Flags == ExceptionHandlingClauseOptions.Filter) == true)
                .Select(method => "a filter in " + method.Name);
            IEnumerable<string> genericVirtuals = methods
                .Where(method => method.IsVirtual && method.IsGenericMethod)
                .Select(method => "the generic virtual " + method.Name);
            return types.Concat(filters).Concat(genericVirtuals);
        }

        /// <summary>Reads the TypeRef table, which names every type from outside that the module uses.</summary>
        private static List<Type> TypeReferences(Module module)
        {
            const int TypeRefTable = 0x01000000;
            var types = new List<Type>();
            try
            {
                while (true)
                {
                    types.Add(module.ResolveType(TypeRefTable + types.Count + 1));
                }
            }
            catch (ArgumentException pastTheLast) when (pastTheLast is ArgumentOutOfRangeException)
            {
                return types;
            }
        }
    }
}
