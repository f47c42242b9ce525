#include "FacettModule.h"

#include "HAL/PlatformProcess.h"
#include "Interfaces/IPluginManager.h"
#include "Misc/Paths.h"
#include "Modules/ModuleManager.h"

DEFINE_LOG_CATEGORY(LogFacett);

static void WriteFacettLog(void*, uint32_t Level, const char* Message)
{
	const FString Text = UTF8_TO_TCHAR(Message);
	switch (Level)
	{
	case FACETT_LOG_ERROR:
		UE_LOG(LogFacett, Error, TEXT("%s"), *Text);
		break;
	case FACETT_LOG_WARNING:
		UE_LOG(LogFacett, Warning, TEXT("%s"), *Text);
		break;
	default:
		UE_LOG(LogFacett, Log, TEXT("%s"), *Text);
	}
}

FFacettModule& FFacettModule::Get()
{
	return FModuleManager::LoadModuleChecked<FFacettModule>("Facett");
}

void FFacettModule::StartupModule()
{
	const FString PluginFolder = IPluginManager::Get().FindPlugin(TEXT("Facett"))->GetBaseDir();
	const FString InPlugin = UTF8_TO_TCHAR(FACETT_LIBRARY_IN_PLUGIN);
	const FString Path = FPaths::ConvertRelativePathToFull(FPaths::Combine(PluginFolder, InPlugin));
	// The handle is never freed: a planet that is collected late still calls the library.
	if (!FPlatformProcess::GetDllHandle(*Path))
	{
		UE_LOG(LogFacett, Error, TEXT("Cannot load %s"), *Path);
		return;
	}
	if (const facett::Status Version = facett::check_abi_version(); !Version)
	{
		UE_LOG(LogFacett, Error, TEXT("%s: %s"), *Path, UTF8_TO_TCHAR(Version.message()));
		return;
	}
	FacettLog Sink = facett::defaults<FacettLog>();
	Sink.level = FACETT_LOG_INFO;
	Sink.write = &WriteFacettLog;
	facett_set_log(&Sink);
	bIsUsable = true;
}

void FFacettModule::ShutdownModule()
{
	Context.reset();
	if (bIsUsable)
	{
		facett_set_log(nullptr);
	}
}

const facett::Context* FFacettModule::GetContext()
{
	if (!bIsUsable)
	{
		UE_LOG(LogFacett, Error, TEXT("The facett library did not load. The cause is earlier in the log."));
		return nullptr;
	}
	if (!Context.get())
	{
		facett::Result<facett::Context> Made = facett::Context::create();
		if (!Made)
		{
			UE_LOG(LogFacett, Error, TEXT("%s"), UTF8_TO_TCHAR(Made.message()));
			return nullptr;
		}
		Context = MoveTemp(*Made);
	}
	return &Context;
}

IMPLEMENT_MODULE(FFacettModule, Facett)
