package dev.throng.internal.cli;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.Consumer;
import java.util.function.Function;

/** Replaces one method of a large interface, where a wrapper would have to list all the others. */
final class Interceptors {
    private Interceptors() {}

    /** Every overload of the method goes to the replacement, and any other call goes to the target. */
    static <T> T around(Class<T> type, T target, String name, Function<Object[], Object> replacement) {
        return proxy(
                type,
                (_, method, arguments) -> method.getName().equals(name)
                        ? replacement.apply(arguments)
                        : invoke(target, method, arguments));
    }

    /** Every overload of the method reaches the target with its arguments mapped. */
    static <T> T before(Class<T> type, T target, String name, Consumer<Object[]> changeArguments) {
        return proxy(type, (_, method, arguments) -> {
            if (method.getName().equals(name)) {
                changeArguments.accept(arguments);
            }
            return invoke(target, method, arguments);
        });
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    private static Object invoke(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException wrapped) {
            throw wrapped.getCause();
        }
    }
}
